"""Filters a channel's messages, and turns the rest into lines to learn."""

import re
from collections.abc import Sequence

from bot.channel_source import ChannelMessage
from bot.services import Services
from core.corpora.members import LEARNED
from core.lines import Line
from core.readers.formats.chats.messages import spoken
from core.readers.options import ReadOptions
from core.readers.reading import Reading
from core.text.cleaning import clean_lines

_COMMAND = re.compile(r"(?:[!?$%;+=^&/~.,>-]{1,2}|[^\W\d]{1,2}[!?$])[^\W\d_]\w")  # for any bot: "!play", "t!rank"


async def learnable(services: Services, space: str, messages: Sequence[ChannelMessage]) -> tuple[Line, ...]:
    """Return the cleaned lines to learn from messages, leaving out commands and members who have opted out.

    This runs before anything is stored, so no text from a member who opted out reaches Redis.
    """
    prefix = (await services.store.settings.config(space)).prefix.casefold()
    consents = await services.store.privacy.consents(space, (one.user for one in messages))
    lines = (
        Line(one.text, None, f"{LEARNED}:{one.user}", one.id, one.time, one.thread)
        for one in messages
        if consents[one.user].admits(one.time)
        and not (_COMMAND.match(text := one.text.lstrip()) or text.casefold().startswith(prefix))
    )
    reading = Reading(ReadOptions())
    return tuple(clean_lines(spoken(lines, reading), reading.skipped))
