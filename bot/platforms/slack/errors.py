"""What goes wrong in a call to Slack, and how to say it to a person."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError

from bot.platforms.slack.scopes import SCOPES, how_to_grant

UNREACHABLE = "unreachable"


class SlackError(Exception):
    """A failed call to Slack. It holds only Slack's error code and any missing scope, so it is safe to log."""

    def __init__(self, code: str, needed: str = "") -> None:
        super().__init__(f"{code} {needed}".strip())
        self.code = code
        self.needed = needed

    @property
    def uninvited(self) -> bool:
        return self.code in ("not_in_channel", "channel_not_found")  # a private channel is "not found"

    @property
    def lasting(self) -> bool:
        """Whether retrying cannot help."""
        return self.uninvited or self.code == "missing_scope"

    def explain(self, where: str) -> str:
        if self.code == "missing_scope":
            purpose = SCOPES.get(self.needed, "do that")
            return f"I need the {self.needed} scope to {purpose} in {where}. {how_to_grant(self.needed)}"
        if self.uninvited:
            return f"I am not a member of {where}. Type /invite @Bray there to add me."
        if self.code == "is_archived":
            return f"I cannot post in {where}, which is archived. Unarchive it first."
        if self.code.startswith("restricted_action"):
            return f"I am not allowed to post in {where}. An admin can change its posting permissions."
        return f"Slack turned down my request in {where} ({self.code}). Try again in a minute."


@contextmanager
def translated() -> Iterator[None]:
    """Turn the libraries' exceptions into SlackError. The originals hold the request, with its token and text."""
    try:
        yield
    except SlackApiError as error:
        body = getattr(error.response, "data", None)
        answer = body if isinstance(body, dict) else {}
        raise SlackError(answer.get("error", UNREACHABLE), answer.get("needed", "")) from None
    except SlackClientError, aiohttp.ClientError, TimeoutError:
        raise SlackError(UNREACHABLE) from None
