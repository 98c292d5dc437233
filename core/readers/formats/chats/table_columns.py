"""Decides whether a table's rows are messages, and which columns hold their text, sender and timestamp."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from core.readers.formats.chats.clock import are_times_of_day
from core.readers.formats.chats.headings import LABELLED
from core.readers.formats.chats.senders import is_contact, is_surely_a_person, is_written_as_name, may_be_sender
from core.readers.formats.chats.stamps import Stamp, compact_stamp, stamp_at, whole_stamp
from core.readers.formats.tables.columns import Row, names_sender, names_speaker, names_text, same_name, words_of
from core.readers.options import ReadOptions

# Seconds, milliseconds, microseconds or nanoseconds since 1970, from 2001 to 2036.
_EPOCH = re.compile(r"((?:1\d|20)\d{8})(?:\d{3}){0,3}(?:\.\d+)?")
_APPLE_TIME = re.compile(r"([3-9]\d{8})(?:\d{9}|\.\d+)?")  # seconds or nanoseconds since 2001
_APPLE_START = 978_307_200
_SPREADSHEET_DAY = re.compile(r"[345]\d{4}(?:[.,]\d+)?")
_SPREADSHEET_1970 = 25_569
_TIME_WORDS = re.compile(r"time|date|^ts$|^at$|sent|creat|when|zeit|dat[aou]|fecha|hor[ao]|heure|дата|время|[时時日]")
_NOT_TEXT = re.compile(r"https?://\S+|[\da-f-]{16,}|[$!@]?[\w+/=-]{20,}(?::[\w.]+)?|\S+/\S+/\S+", re.ASCII)
_ABOUT_A_SHOW = frozenset(
    """
    episode episodes ep season series air aired airdate release released premiere film movie scene act show
    """.split()  # noqa: SIM905
)
_PARTS = frozenset(
    """
    character char player actor role artist personaje personagem personnage personaggio figur rolle персонаж 角色
    """.split()  # noqa: SIM905
)
_NOT_SENDERS = frozenset(
    """
    to recipient receiver type kind status state direction category tag tags topic subject title mood weather place
    location city country source channel subreddit level logger lang language label sentiment genre service platform
    chat conversation room thread group guild day weekday month color colour msgtype messagetype
    reply retweeted quoted parent
    """.split()  # noqa: SIM905
)
_PUBLISHED_TEXTS = frozenset(("quote", "quotation", "lyric", "lyrics", "poem", "headline", "title", "abstract"))
_LONGEST_MESSAGE = 1000  # in characters; longer texts with an author and only a date are articles or speeches


class MessageColumns(NamedTuple):
    text: str
    senders: list[str]  # the first non-empty one is used, since a row may have an id but no name
    stamps: list[str]  # one column, or one with the date and one with the time

    def message(self, row: Row) -> tuple[str, str]:
        """Return a row's sender and text. If the table has no sender column, the name comes from the text's start."""
        text = row.get(self.text, "")
        if not self.senders and (name := _label_of(text)):
            return name, text[len(name) :].lstrip(" :：")
        return next(filter(None, (row.get(column, "").strip() for column in self.senders)), ""), text

    def stamp(self, row: Row) -> Stamp:
        parts = [stamp for column in self.stamps if (stamp := stamp_of(row.get(column, "")))]
        return Stamp(parts[0].date, parts[-1].time) if parts else Stamp()


def message_columns(rows: Sequence[Row], options: ReadOptions) -> MessageColumns | None:
    """Return the message columns, or None unless most sampled rows have a text, a sender and a date or time."""
    cells: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        for name, cell in row.items():
            if cell.strip():
                cells[name].append(cell.strip())
    stamps = {name: found for name, column in cells.items() if (found := _stamps_in(name, column, len(rows)))}
    others = {name: column for name, column in cells.items() if name not in stamps}
    if not stamps or not (text := _text_column(others, options)):
        return None
    del others[text]
    if not (senders := _sender_columns(others, len(cells[text]), options)) and not _are_labelled(cells[text]):
        return None
    best = max(stamps, key=lambda name: (_parts_in(stamps[name]), len(set(stamps[name]))))
    dates = [name for name in stamps if stamps[name][0].date]
    times = [name for name in stamps if stamps[name][0].time]
    chosen = [dates[0], times[0]] if dates and times and _parts_in(stamps[best]) == 1 else [best]
    columns = MessageColumns(text, senders, chosen)
    return columns if _are_messages([row for row in rows if row.get(text, "").strip()], columns) else None


def stamp_of(cell: str) -> Stamp | None:
    cell = cell.strip()
    if stamp := compact_stamp(cell):
        return stamp
    if match := _APPLE_TIME.fullmatch(cell):
        return stamp_at(_APPLE_START + int(match[1]))
    if match := _EPOCH.fullmatch(cell):
        return stamp_at(int(match[1]))
    if _SPREADSHEET_DAY.fullmatch(cell):
        return stamp_at(round((float(cell.replace(",", ".")) - _SPREADSHEET_1970) * 24 * 3600))
    return whole_stamp(cell)


def _label_of(text: str) -> str:
    return match["name"] if (match := LABELLED.match(text)) and may_be_sender(match["name"]) else ""


def _are_labelled(texts: list[str]) -> bool:
    names = list(filter(None, map(_label_of, texts)))
    return len(names) >= 0.8 * len(texts) and 1 < len(set(names)) <= len(names) / 2


def _stamps_in(name: str, cells: list[str], rows: int) -> list[Stamp]:
    sample = cells[:: max(1, len(cells) // 40)]
    if len(cells) < rows / 4 or len(stamps := list(filter(None, map(stamp_of, sample)))) < 0.7 * len(sample):
        return []
    words = words_of(name)
    if not re.fullmatch(r"[\d.,]+", sample[0]) or sample[0].count(".") > 1 or any(map(_TIME_WORDS.search, words)):
        return stamps
    # If the heading does not suggest a time, numbers count as times, not ids, only if sorted and 10+ digits long.
    is_ordered = sorted(sample) in (sample, sample[::-1]) and len(sample[0]) >= 10
    return stamps if is_ordered and "id" not in words else []


def _parts_in(stamps: list[Stamp]) -> int:
    return bool(stamps[0].date) + bool(stamps[0].time)


def _text_column(columns: dict[str, list[str]], options: ReadOptions) -> str | None:
    if options.text_column:
        return next((name for name in columns if same_name(name, options.text_column)), None)

    def size(name: str) -> int:
        return sum(len(cell) for cell in set(columns[name]) if not cell.isdecimal() and not _NOT_TEXT.fullmatch(cell))

    sizes = {name: size(name) for name in columns if not _names_a_sender(name)}
    largest = max(sizes.values(), default=0)
    named = [name for name in sizes if names_text(name.rpartition(".")[2]) and sizes[name] >= largest / 20]
    # A formatted copy of the text is longer, and so is its heading.
    named.sort(key=lambda name: (sizes[name] < largest / 3, len(words_of(name))))
    return next(iter(named), max(sizes, key=sizes.__getitem__)) if largest else None


def _names_a_sender(name: str) -> bool:
    words = words_of(name)
    return (names_sender(name) or names_speaker(name)) and _NOT_SENDERS.isdisjoint(words) and not names_text(words[-1])


def _sender_columns(columns: dict[str, list[str]], messages: int, options: ReadOptions) -> list[str]:
    if asked := [name for name in columns if same_name(name, options.speaker_column)]:
        return asked

    def share_of_names(name: str) -> float:
        return sum(len(cell) <= 120 and may_be_sender(cell) for cell in columns[name]) / len(columns[name])

    def rank(name: str) -> tuple[bool, ...]:
        words, cells = words_of(name), columns[name]
        is_id = not {"id", "uid", "uuid"}.isdisjoint(words) or is_contact(cells[0]) or share_of_names(name) < 0.5
        return is_id, not names_sender(name), len(set(cells)) == 1, not any("name" in word for word in words)

    named = [
        name
        for name, cells in columns.items()
        if _names_a_sender(name)
        and median(map(len, cells)) <= 100
        and not cells[0].startswith("http")
        and cells[0].lower() not in ("true", "false")  # "is_user"
    ]
    if named and sum(len(columns[name]) for name in named) >= messages / 4:
        return sorted(named, key=rank)
    # If the headings are missing or in an unknown language, take a column of recurring names as the senders.
    guessed = [
        name
        for name, cells in columns.items()
        if _NOT_SENDERS.isdisjoint(words_of(name))
        and {"id", "link", "permalink", "url"}.isdisjoint(words_of(name))
        and len(cells) >= messages / 2
        and {"true", "false"}.isdisjoint(map(str.lower, cells))
        and share_of_names(name) >= 0.8
        and (1 < len(set(cells)) <= 0.7 * len(cells) or all(map(is_surely_a_person, cells)))
        and sum(len(cell) <= 120 and is_written_as_name(cell) for cell in cells) >= 0.6 * len(cells)
    ]
    guessed.sort(key=lambda name: (len(set(columns[name])) == 1, not is_surely_a_person(columns[name][0])))
    return guessed[:1]


def _are_messages(rows: Sequence[Row], columns: MessageColumns) -> bool:
    """Whether the rows are chat messages, rather than a script's speeches with running times or air dates."""
    stamps, names = [columns.stamp(row) for row in rows], [columns.message(row)[0] for row in rows]
    times = [stamp.time for stamp in stamps if stamp.time]
    sender_column = next(iter(columns.senders), "")
    sender_words = words_of(sender_column)
    is_sent = names_sender(sender_column) and "speaker" not in sender_words
    is_show = any(not _ABOUT_A_SHOW.isdisjoint(words_of(name)) for name in rows[0]) or not _PARTS.isdisjoint(
        sender_words
    )
    if not any(stamp.date for stamp in stamps):
        return bool(times) and not is_show and are_times_of_day(times, names)
    # An air date may have a time too, but then a whole episode shares it.
    if len(set(times)) > 1 and len(set(stamps)) > len(stamps) / 10:
        return True
    is_published = not _PUBLISHED_TEXTS.isdisjoint(words_of(columns.text))
    if (
        is_show
        or is_published
        or not columns.senders
        or median(len(row[columns.text]) for row in rows) > _LONGEST_MESSAGE
    ):
        return False
    if is_sent or "message" in words_of(columns.text):
        return True
    if _has_episodes(rows, stamps, columns):
        return False
    if "speaker" in sender_words:
        return bool(times) and (len(set(stamps)) > 1 or len(rows) < 10)
    shares_days = sum(one == other for one, other in pairwise(stamps)) >= len(stamps) / 4
    return _names_a_sender(sender_column) or shares_days or all(map(is_surely_a_person, names))


def _has_episodes(rows: Sequence[Row], stamps: Sequence[Stamp], columns: MessageColumns) -> bool:
    """Whether another column, such as an episode's number or title, changes just when the date does."""
    days = len(set(stamps))
    for name in rows[0].keys() - {columns.text, *columns.senders, *columns.stamps}:
        cells = [row.get(name, "") for row in rows]
        if 1 < days == len(set(cells)) == len(set(zip(cells, stamps, strict=True))) <= len(rows) / 3:
            return True
    return False
