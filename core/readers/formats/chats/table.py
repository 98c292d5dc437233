"""A chat from any app, as a table, JSON or rows of `key="value"`, with a sender and a date or time for each message."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from core.lines import Line
from core.readers.formats.chats import log
from core.readers.formats.chats.bots import without_bots
from core.readers.formats.chats.chat import ExportedChat, privacy_by_size, readable
from core.readers.formats.chats.messages import spoken, without_placeholders
from core.readers.formats.chats.records import Records, lists_in
from core.readers.formats.chats.senders import message_line
from core.readers.formats.chats.stamps import HINT, Stamp
from core.readers.formats.chats.table_columns import MessageColumns, message_columns
from core.readers.formats.chats.times import with_times
from core.readers.formats.json_text import is_json, values_in
from core.readers.formats.tables import delimited
from core.readers.formats.tables.columns import Row, names_text
from core.readers.formats.tables.posts import are_posts, own_words
from core.readers.layout import rows as rows_in
from core.readers.options import ReadOptions
from core.readers.reading import Reading
from core.readers.unreadable import Unreadable
from core.text.markup import unescaped

NAME = "chat"
LABEL = "chat table"

Rows = Callable[[], Iterator[Row]]

_SAMPLE_ROWS = 400
_TEXT_WEIGHT = 10
_NUMBER = re.compile(r"\d{5}")  # a time may be a count of seconds or of days
_PAIR = re.compile(r"""(?<![^\s<])([\w-]{1,40}+)=(?:"([^"]*+)"|'([^']*+)'|(\S*+))""")
_TAG = re.compile(r"</?(?:p|div|span|br|a|b|i|u|s|em|strong|ss|at|e_m|quote|legacyquote)\b[^<>]*+>")
_MANY_CHATS = re.compile(r"(?:chat|conversation|thread|room|dialog)s/", re.IGNORECASE)
_CHAT_COLUMN = re.compile(r"(?:chat|conversation)(?:[ _]?(?:id|name|title|session))?", re.IGNORECASE)


def recognises(text: str, options: ReadOptions | None = None) -> bool:
    try:
        return _find(text, Reading(options or ReadOptions())) is not None
    except Unreadable:  # reported when the file is read as a plain table
        return False


def read(text: str, reading: Reading) -> Iterator[Line]:
    if not (found := _find(text, reading)):
        raise Unreadable("has no messages with a sender and a date or time; leave --format out.")
    columns, tables = found
    by_chat: dict[str, list[Line]] = defaultdict(list)

    def messages() -> Iterator[tuple[Line, Stamp]]:
        for place, rows in enumerate(tables):
            chat_column = next(filter(_CHAT_COLUMN.fullmatch, next(rows(), ())), "")
            for row in rows():
                line = _line(row, columns)
                by_chat[f"{place} {row.get(chat_column, '')}"].append(line)
                yield line, columns.stamp(row)

    with_times(messages())
    chats = {ExportedChat(id, privacy_by_size(lines)): lines for id, lines in by_chat.items()}
    allowed = readable(chats, reading)
    lines: Iterator[Line] = (line for chat, lines in chats.items() if chat in allowed for line in lines)
    if are_posts(next(tables[0](), ())):
        lines = own_words(lines, reading)
    return spoken(without_bots(without_placeholders(lines, reading), reading), reading)


def _find(text: str, reading: Reading) -> tuple[MessageColumns, list[Rows]] | None:
    """Return the message columns and one table for each separate chat in the file, or None if it is not a chat."""
    if not (HINT.search(text) or _NUMBER.search(text)):
        return None
    for tables in _candidates(text, reading):
        rows = chain.from_iterable(table() for table in tables)
        # A long run of notices may come first, so the next rows are tried too. Those need dates, since the running
        # times in the middle of a script look like times of day.
        for attempt in range(5):
            sample = list(islice(rows, _SAMPLE_ROWS))
            columns = message_columns(sample, reading.options)
            if columns and (attempt == 0 or any(columns.stamp(row).date for row in sample)):
                return columns, tables
    return None


def _candidates(text: str, reading: Reading) -> Iterator[list[Rows]]:
    options = reading.options
    if is_json(text):
        values = list(values_in(text, reading))
        found = lists_in(values[0] if len(values) == 1 else values)
        for path in sorted(found, key=lambda path: _likeness(found[path]), reverse=True)[:20]:
            tables: list[Rows] = [partial(records.rows, options) for records in found[path]]
            yield tables if _MANY_CHATS.search(path) else [partial(_joined, tables)]
    elif _has_pairs(text[:4000]):
        yield [lambda: filter(None, map(_pairs, rows_in(text)))]
    elif (options.text_column or delimited.recognises(text)) and not _is_log_with_tabs(text):
        yield [partial(delimited.rows_of, text, options)]


def _likeness(lists: list[Records]) -> int:
    """Rank lists by their length and by having text, so that messages beat the mentions or reactions inside them."""
    count = sum(len(records.items) for records in lists)
    first = lists[0].items[0]
    has_text = isinstance(first, dict) and any(map(names_text, first))
    return count * (_TEXT_WEIGHT if has_text else 1)


def _is_log_with_tabs(text: str) -> bool:
    """Whether the text is a log like LINE's, which looks like a table but has its dates only in headings."""
    return "\t" in text and log.has_date_headings(text) and log.recognises(text)


def _joined(tables: list[Rows]) -> Iterator[Row]:
    return chain.from_iterable(table() for table in tables)


def _has_pairs(opening: str) -> bool:
    return "=" in opening and sum(len(_PAIR.findall(row)) > 2 for row in rows_in(opening)) > opening.count("\n") / 2


def _pairs(row: str) -> Row:
    return {key: "".join(values) for key, *values in _PAIR.findall(row)}


def _line(row: Row, columns: MessageColumns) -> Line:
    sender, said = columns.message(row)
    if "timestamp_ms" in row:  # Messenger and Instagram write each byte of UTF-8 as a character
        with suppress(UnicodeError):
            said, sender = said.encode("latin-1").decode(), sender.encode("latin-1").decode()
    if "<" in said or "&" in said:
        said = unescaped(_TAG.sub(" ", said))
    return message_line(said, sender)
