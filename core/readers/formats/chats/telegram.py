"""Telegram Desktop's result.json, of one chat or of a whole account."""

from collections.abc import Iterator
from typing import Any

import msgspec

from core.lines import Line
from core.readers.formats.chats.bots import without_bots
from core.readers.formats.chats.chat import DIRECT, PRIVATE, ExportedChat, readable
from core.readers.formats.chats.messages import BOTS, NOTICES, seconds, spoken, typed, with_written_times
from core.readers.formats.json_text import keys_in, records_in
from core.readers.options import ReadOptions
from core.readers.reading import Reading

NAME = "telegram"
LABEL = "Telegram export"

_OWN_KEYS = frozenset({"date_unixtime", "text_entities", "personal_information", "frequent_contacts"})


class _Entity(msgspec.Struct):
    type: str = ""
    text: str = ""


class _Message(msgspec.Struct):
    id: int | str | None = None
    type: str = "message"
    text: str | list[str | _Entity] = ""
    sender: str | None = msgspec.field(default=None, name="from")
    from_id: str | int | None = None
    date: str | int | None = None
    date_unixtime: str | int | None = None
    via_bot: str | None = None
    forwarded_from: str | msgspec.UnsetType | None = msgspec.UNSET  # null if the first sender is hidden


class _Chat(msgspec.Struct):
    type: str = ""
    messages: list[Any] = []


class _Chats(msgspec.Struct):
    chats: list[_Chat] = msgspec.field(default_factory=list, name="list")


class _Export(_Chat):
    chats: _Chats | None = None
    left_chats: _Chats | None = None


def recognises(text: str) -> bool:
    keys = keys_in(text)
    return (
        not keys.isdisjoint(_OWN_KEYS)
        or {"about", "list"} <= keys
        or ({"messages", "date"} <= keys and not keys.isdisjoint({"from_id", "actor_id"}))
        or {"messages", "date", "from", "type", "text"} <= keys
    )


def read(text: str, reading: Reading) -> Iterator[Line]:
    found = _chats(text, reading)
    chats = {ExportedChat(str(place), _privacy(chat.type)): chat for place, chat in enumerate(found)}
    allowed = readable(chats, reading)
    records = (record for key, chat in chats.items() if key in allowed for record in chat.messages)
    lines = with_written_times(_lines(typed(records, _Message, reading), reading))
    return spoken(without_bots(lines, reading), reading)


def privacy(text: str) -> str | None:
    """Return the privacy of a file's only chat, or None if it has several: `read` then drops the private ones."""
    chats = _chats(text, Reading(ReadOptions()))
    return _privacy(chats[0].type) if len(chats) == 1 else None


def _chats(text: str, reading: Reading) -> list[_Chat]:
    found: list[_Chat] = []
    for export in typed(records_in(text, reading), _Export, reading):
        found += [export] if export.messages else []
        found += (chat for listing in (export.chats, export.left_chats) if listing for chat in listing.chats)
    return found


def _privacy(kind: str) -> str | None:
    if kind.startswith("public"):
        return None
    return PRIVATE if kind.startswith("private") else DIRECT


def _lines(messages: Iterator[_Message], reading: Reading) -> Iterator[tuple[Line, str]]:
    for message in messages:
        if message.type != "message":
            reading.skipped[NOTICES] += 1
        elif message.via_bot:
            reading.skipped[BOTS] += 1
        elif message.forwarded_from is not msgspec.UNSET:
            reading.skipped["forwarded messages"] += 1
        else:
            author = message.from_id or (f"name:{message.sender}" if message.sender else "unknown")
            time = seconds(message.date_unixtime)
            # An older export has only local times, and `!purge` takes the time of a line with an id to be exact.
            message_id = str(message.id) if message.id and time else None
            said = message.text if isinstance(message.text, str) else "".join(map(_words, message.text))
            yield Line(said, message.sender, f"telegram:{author}", message_id, time), str(message.date)


def _words(part: str | _Entity) -> str:
    if isinstance(part, str):
        return part
    return "``` ```" if part.type == "pre" else part.text  # fenced, as code is in other chats
