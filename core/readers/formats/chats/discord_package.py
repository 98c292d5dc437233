"""The messages.json or messages.csv of one channel in Discord's data package, all by the package's owner."""

from collections.abc import Iterator

import msgspec

from core.lines import Line
from core.readers.formats.chats import discord
from core.readers.formats.chats.messages import messages_in, moment, spoken
from core.readers.formats.json_text import is_json, keys_in
from core.readers.reading import Reading
from core.readers.unreadable import Unreadable

NAME = discord.NAME
LABEL = "Discord data package"


class Owner(msgspec.Struct, frozen=True):
    id: str | int
    global_name: str | None = None
    username: str | None = None


class _Message(msgspec.Struct, rename={"id": "ID", "timestamp": "Timestamp", "contents": "Contents"}):
    contents: str | None
    id: str | int | None = None
    timestamp: str | None = None


def recognises(text: str) -> bool:
    if is_json(text):
        return {"ID", "Timestamp", "Contents"} <= keys_in(text)
    return {"id", "timestamp", "contents"} <= discord.csv_headings(text)


def read(text: str, reading: Reading, owner: Owner | None = None) -> Iterator[Line]:
    if not owner:  # without an author, nobody could erase these lines
        raise Unreadable(
            "is from Discord's data package, and does not say who wrote it; "
            "send it in a zip with the package's Account/user.json."
        )
    name = owner.global_name or owner.username
    author = discord.author(owner.id, name)
    lines = (
        Line(each.contents or "", name, author, str(each.id) if each.id else None, _time(each.timestamp or ""))
        for each in _messages(text, reading)
    )
    return spoken(lines, reading)


def _messages(text: str, reading: Reading) -> Iterator[_Message]:
    if is_json(text):
        return messages_in(text, _Message, reading)
    return (_Message(row.get("contents"), row.get("id"), row.get("timestamp")) for row in discord.csv_rows(text))


def _time(timestamp: str) -> float | None:
    """Parse a package's timestamp. All are in UTC, though newer ones do not say so."""
    return moment(timestamp) or moment(f"{timestamp}Z")
