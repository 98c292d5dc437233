"""Picks a channel or a member out of a command's words. In the terminal, names are ids."""

import re

from bot.messages import Message
from core.errors import Refusal
from core.text.names import quoted


def channel_in(message: Message, text: str) -> tuple[str | None, str]:
    """Return the id of the channel that `text` names, if any, and the rest of the text."""
    if not (match := re.search(r"<#(\w+)>|(?<!\S)#(\S+)", text)):
        return None, text.strip()
    if match[2] and not message.open_path:
        raise Refusal(f"{quoted(match[0])} is no channel. Type # and pick one.")
    return match[1] or match[2], (text[: match.start()] + text[match.end() :]).strip()


def author_in(message: Message, text: str) -> str:
    """Return the id of the member that `text` mentions, or else the text as a name."""
    if match := re.fullmatch(r"<@!?(\w+)>", text):
        return match[1]
    return text.removeprefix("@")
