"""Bray's own reply to a member who writes of hurting themselves. A character's joke could do real harm there."""

from bot.commands.call import Call
from bot.messages import Reply
from core.text.content import speaks_of_self_harm

_COMFORT = (
    "I am only a bot that does voices, and this matters too much for a joke. If you are thinking of hurting yourself, "
    "please tell somebody you trust, or call a crisis line or your emergency number now."
)


def comfort(call: Call, message: str) -> Reply | None:
    return Reply(_COMFORT) if call.config.content != "raw" and speaks_of_self_harm(message) else None
