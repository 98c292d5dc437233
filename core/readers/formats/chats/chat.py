"""Decides which chats of an export may be read, by their privacy."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from core.lines import Line
from core.readers.reading import Reading

DIRECT = "direct-message chats"
PRIVATE = "private channels"
UNLISTED = "chats that may be private"


@dataclass(frozen=True)
class ExportedChat:
    id: str
    privacy: str | None = None  # DIRECT, PRIVATE or UNLISTED


def privacy_by_size(lines: Iterable[Line]) -> str | None:
    """Return DIRECT unless more than two people speak. For exports that do not say whether a chat is a group."""
    people = {line.author for line in lines if line.speaker and line.speaker != "Meta AI"}
    return None if len(people) > 2 else DIRECT


def readable(chats: Collection[ExportedChat], reading: Reading) -> set[ExportedChat]:
    """Return the chats that may be read: the only chat, or else those that are not private.

    Someone who exports one chat has chosen it, but a bulk export includes private chats that nobody chose.
    """
    if len(chats) == 1:
        return set(chats)
    reading.skipped.update(chat.privacy for chat in chats if chat.privacy)
    return {chat for chat in chats if not chat.privacy}
