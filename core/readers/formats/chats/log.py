"""A chat from any app, as text in which each message has a sender and a date or a time of day.

The layout is learned from the file, by trying each of those in `headings.py` on a sample.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import median

from core.lines import Line
from core.readers.cues import TIMING
from core.readers.formats.chats.bots import without_bots
from core.readers.formats.chats.calendar_words import is_weekday
from core.readers.formats.chats.clock import are_times_of_day
from core.readers.formats.chats.headings import (
    LAYOUTS,
    SPACED,
    Heading,
    Layout,
    Stamped,
    is_date_heading,
    stamped_rows,
)
from core.readers.formats.chats.messages import NOTICES, excerpts, spoken, without_placeholders
from core.readers.formats.chats.senders import NO_MARKS, is_surely_a_person, is_written_as_name, message_line
from core.readers.formats.chats.stamps import HINT, Stamp
from core.readers.formats.chats.times import with_times
from core.readers.reading import Reading
from core.readers.unreadable import Unreadable

NAME = "chat"
LABEL = "chat log"

_LONGEST_MESSAGE = 1500  # characters; anything longer is not evidence of a chat
_LONGEST_TITLE = 300
_SHORT_MESSAGE = 200
_MANY_MESSAGES = 20
_SURELY_A_CHAT = 150  # messages; this many cannot be a quotation in a book


def recognises(text: str) -> bool:
    return _layout_of(text) is not None


def read(text: str, reading: Reading) -> Iterator[Line]:
    if not (layout := _layout_of(text)):
        raise Unreadable("has no messages with a sender and a date or time; leave --format out.")
    lines = with_times(_messages(_rows(text), layout, reading))
    return spoken(without_bots(without_placeholders(lines, reading), reading), reading)


def has_date_headings(text: str) -> bool:
    return any(map(is_date_heading, stamped_rows(_rows(text[:2000]))))


def _rows(text: str) -> list[str]:
    plain = text if text.isascii() else text.translate(NO_MARKS).replace("\u202f", " ")
    return [row for row in plain.split("\n") if row.strip(" \t-=_*")]


def _layout_of(text: str) -> Layout | None:
    excerpt = "\n".join(excerpts(text, HINT))
    if not excerpt or len(TIMING.findall(excerpt, 0, 2000)) > max(1, excerpt.count("\n", 0, 2000) / 8):  # subtitles
        return None
    layout, messages = _best_layout(excerpt)
    if layout and messages < _SURELY_A_CHAT:  # check that the messages are not a small part of the whole text
        rows = _rows(text)
        return layout if _are_most_of_text(_headings(layout, rows, stamped_rows(rows)), rows) else None
    return layout


@lru_cache(1)
def _best_layout(excerpt: str) -> tuple[Layout | None, int]:
    """Return the layout that fits the excerpt best, or None, and the number of messages that it finds."""
    rows = _rows(excerpt)
    stamped = stamped_rows(rows)
    if not stamped:
        return None, 0
    days = list(filter(is_date_heading, stamped))
    # A script may give its date once, but not with the weekday.
    under_dates = len(days) > 1 or any(is_weekday((day.before + day.after).strip(" ,()-")) for day in days)
    found = {layout: _headings(layout, rows, stamped) for layout in LAYOUTS}
    ranked = sorted(found, key=lambda layout: -_fit(found[layout], layout))
    best = next((layout for layout in ranked if _is_chat(found[layout], layout, rows, under_dates)), None)
    if not best or sum(is_written_as_name(heading.name) for heading in found[best]) < len(found[best]) / 2:
        found[SPACED] = _headings(SPACED, rows, stamped)
        best = SPACED if _is_chat(found[SPACED], SPACED, rows, under_dates) else best
    return best, len(found[best]) if best else 0


def _headings(layout: Layout, rows: Sequence[str], stamped: Sequence[Stamped]) -> list[Heading]:
    """Return a layout's headings, without the few look-alikes that lack the date or time that the rest have."""
    headings = list(layout.headings(rows, stamped))
    for part in "time", "date":
        if len(usual := [heading for heading in headings if getattr(heading.stamp, part)]) >= 0.9 * len(headings):
            headings = usual
    return headings


def _fit(headings: Sequence[Heading], layout: Layout) -> float:
    """Score a layout by the messages it finds. Recurring names count most, since a wrong layout finds random words."""
    counts = Counter(heading.name for heading in headings)
    return sum(count if count > 1 else 0.5 for count in counts.values()) * (1.1 if layout.is_marked else 1)


def _is_chat(headings: Sequence[Heading], layout: Layout, rows: Sequence[str], under_dates: bool) -> bool:
    if not headings:
        return False
    size = median(_sizes(headings, rows))
    if not 0 < size <= _LONGEST_MESSAGE or not _are_sent_by_people(headings, layout, size <= _SHORT_MESSAGE):
        return False
    if sum(bool(heading.stamp.date) for heading in headings) > len(headings) / 2 or layout is LAYOUTS[0]:
        return True
    times, names = [heading.stamp.time for heading in headings], [heading.name for heading in headings]
    return are_times_of_day(times, names, under_dates=under_dates)


def _sizes(headings: Sequence[Heading], rows: Sequence[str]) -> list[int]:
    ends = [*(heading.start for heading in headings[1:]), len(rows)]
    return [len(one.text) + sum(map(len, rows[one.end : end])) for one, end in zip(headings, ends, strict=False)]


def _are_most_of_text(headings: Sequence[Heading], rows: Sequence[str]) -> bool:
    """Whether the messages make up most of the text, rather than being quoted in a book.

    Far more other text is allowed before a chat than between its messages.
    """
    if not 0 < len(headings) < _SURELY_A_CHAT:
        return bool(headings)
    sizes = _sizes(headings, rows)
    opening = sum(len(row) for row in rows[: headings[0].start] if not HINT.search(row[:40])) - _LONGEST_TITLE
    other = sum(max(0, size - _LONGEST_MESSAGE) for size in sizes)
    other += max(0, opening) // (1 if len(headings) < _MANY_MESSAGES else 200)
    return other <= sum(min(size, _LONGEST_MESSAGE) for size in sizes)


def _are_sent_by_people(headings: Sequence[Heading], layout: Layout, are_short: bool) -> bool:
    """Whether the headings look like people chatting.

    The weaker the evidence from timestamps and layout, the more the names must give, or a diary would pass for a chat.
    """
    count, names = len(headings), Counter(heading.name for heading in headings)
    has_dates = sum(bool(heading.stamp.date) for heading in headings) > count / 2
    has_times = sum(bool(heading.stamp.time) for heading in headings) > count / 2
    recur = sum(times for times in names.values() if times > 1) >= 0.6 * count
    are_people = sum(times for name, times in names.items() if is_surely_a_person(name)) >= count / 2
    share_days = sum(one.stamp.date == other.stamp.date for one, other in pairwise(headings)) >= count / 4
    if layout.is_marked and has_times:
        are_names = sum(map(is_written_as_name, names)) >= 0.8 * len(names)
        may_be_clauses = not has_dates and "." in headings[0].stamp.time  # "10.12 Governing Law: ..."
        is_likely = recur or (are_names and (has_dates or are_people) and not may_be_clauses)
    elif layout.is_marked:
        is_likely = len(names) > 1 and recur and (are_short or share_days) and not _are_letters(headings)
    elif has_times:
        take_turns = len(names) > 1 and (recur or (are_people and has_dates and share_days and are_short))
        is_likely = (take_turns and (share_days or are_short)) or (recur and are_people and share_days and are_short)
    else:
        is_likely = len(names) > 1 and recur and share_days and are_short
    return is_likely and not (len(names) > 3 and all(is_weekday(name) for name, _ in names.most_common(4)))


def _are_letters(headings: Sequence[Heading]) -> bool:
    """Whether the headings belong to letters, which also have multi-row headings but seldom share a date."""
    return headings[0].end - headings[0].start > 1 and len({one.stamp for one in headings}) > 0.75 * len(headings)


def _messages(rows: Sequence[str], layout: Layout, reading: Reading) -> Iterator[tuple[Line, Stamp]]:
    stamped = stamped_rows(rows)
    headings = _headings(layout, rows, stamped)
    if not headings:
        return
    by_row = {found.row: found for found in stamped}
    has_dates = any(heading.stamp.date for heading in headings)
    edges = [0, *(row for heading in headings for row in (heading.start, heading.end)), len(rows)]
    gaps = [range(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    is_signed_below = not gaps[-1] and bool(gaps[0]) and not any(heading.text for heading in headings)
    day, bodies, days = "", [], []
    for gap in gaps:
        body: list[str] = []
        is_notice = False
        for row in gap:
            found = by_row.get(row)
            if found and found.stamp.date and (is_date_heading(found) or found.alone):
                day = found.stamp.date
            elif found and found.opens and found.stamp.time and bool(found.stamp.date) >= has_dates:
                if not found.alone:
                    is_notice = True
                    reading.skipped[NOTICES] += 1
            elif not is_notice:
                body.append(rows[row])
        bodies.append(body)
        days.append(day)
    if not is_signed_below and (opening := bodies.pop(0)):
        reading.skipped["rows before the first message"] += len(opening)
    day = ""
    for heading, body, heading_day in zip(headings, bodies, days, strict=False):
        day = heading.stamp.date or heading_day or day
        said = "\n".join([heading.text.removeprefix(": "), *body]).strip().removeprefix(": ")
        yield message_line(said, heading.name), Stamp(day, heading.stamp.time)
