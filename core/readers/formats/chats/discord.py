"""Helpers shared by the readers of Discord's export formats."""

import re
from collections.abc import Iterable, Iterator

from core.lines import Line
from core.readers.formats.chats.bots import without_bots
from core.readers.formats.chats.messages import NOTICES, spoken, without_matching
from core.readers.formats.tables.delimited import rows_of
from core.readers.options import ReadOptions
from core.readers.reading import Reading

NAME = "discord"

_DISCRIMINATOR = re.compile(r"#\d{4}$")
# Outside JSON, DiscordChatExporter writes a system notice as a message from the member concerned.
_NOTICE = re.compile(
    r"(?:Joined the server|Pinned a message|Started a thread|Left the group|Changed the channel (?:name|icon)"
    r"|(?:Added|Removed) (?:a recipient|.{1,40} (?:to|from) the group)|Started a call(?: that lasted .{1,20})?)\."
    r"|Changed the channel name: .*"
)


def author(user_id: object, name: str | None = None) -> str:
    # A spreadsheet rounds an id to 1.11E+17, which many people would share.
    if str(user_id).isdecimal():
        return f"discord:{user_id}"
    return f"discord:name:{name}" if name else "discord:unknown"


def speaker(name: str) -> str | None:
    return _DISCRIMINATOR.sub("", name) or None


def unmarked_speech(lines: Iterable[Line], reading: Reading) -> Iterator[Line]:
    """Filter lines as `spoken` does, and also drop notices and bots' messages, for exports that mark neither."""
    return spoken(without_bots(without_matching(lines, _NOTICE, NOTICES, reading), reading), reading)


def csv_rows(text: str) -> Iterator[dict[str, str]]:
    for row in rows_of(text, ReadOptions()):
        yield {_key(name): cell for name, cell in row.items()}


def csv_headings(text: str) -> set[str]:
    sample = text[:8000]
    # This runs on every text, so first check cheaply for "content", which all of Discord's headers contain.
    return set(next(csv_rows(sample), ())) if "content" in sample.lower() else set()


def _key(heading: str) -> str:
    return heading.lower().replace(" ", "").replace("_", "")
