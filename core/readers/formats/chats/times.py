"""Converts stamps to Unix times. A stamp without a time zone is treated as UTC, and `!purge` allows for that."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby, pairwise

from core.lines import Line
from core.readers.formats.chats.calendar_words import month_numbers, period_of
from core.readers.formats.chats.stamps import WORD, Stamp

_DAY = 24 * 3600
_NUMBER = re.compile(r"\d+")
_MONTH = re.compile(rf"(?<![\d\w])(?:d['’])?(?!(?:de|del|of|m|thg|tháng|năm)\b)({WORD})")
_CLOCK = re.compile(r"(\D*)(\d\d?)\D{1,3}(\d\d?)(?:[:：.分분] ?(\d\d?)(?:[.,]\d+)?)?[分분秒초]?(.*)")
_OFFSET = re.compile(r"([+-])(\d\d?):?(\d\d)?$")
_NO_PERIOD = re.compile(r"\b(?:[A-Z]{2,3}T|UTC|Z|Uhr|uur|hs?)\b.*|[+-]\d.*")
_BUDDHIST_YEARS = 543


def with_times(messages: Iterable[tuple[Line, Stamp]]) -> list[Line]:
    """Set the times of all of a file's lines at once, since only its other dates show whether 01/03 is in March."""
    lines, stamps = [], []
    for line, stamp in messages:
        lines.append(line)
        stamps.append(stamp)
    dates = [date for date, _ in groupby(stamp.date for stamp in stamps if stamp.date)]
    # As a tie-break, AM and PM suggest American dates, with the month first.
    is_american = bool(dates) and "." not in dates[0] and stamps[0].time.endswith(("AM", "PM"))
    days = _days(dates, ("mdy", "dmy", "ymd") if is_american else ("dmy", "mdy", "ymd"))
    for line, stamp in zip(lines, stamps, strict=True):
        if (day := days.get(stamp.date)) is not None:
            line.time, line.local = day + _seconds(stamp.time), True
    return lines


def _days(dates: Sequence[str], orders: Sequence[str]) -> dict[str, float]:
    """Map each date to the Unix time of its midnight, using the day and month order that fits all the dates best."""
    words = {date: found[1] for date in dates if (found := _MONTH.search(date))}
    numbers = month_numbers(set(words.values()))
    now = datetime.now(UTC)

    def read(order: str) -> dict[str, float]:
        months = ((date, numbers.get(words[date], 0) if date in words else None) for date in set(dates))
        return {date: day for date, month in months if (day := _day(date, month, order, now)) is not None}

    def faults(days: dict[str, float]) -> tuple[int, bool, float]:
        """Rank an order by its invalid dates, then by future dates, then by the jumps between consecutive dates."""
        known = [days[date] for date in dates if date in days]
        jumps = sum(abs(later - earlier) for earlier, later in pairwise(known))
        return -len(days), max(known, default=0) > now.timestamp() + _DAY, jumps

    return min(map(read, orders), key=faults)


def _day(date: str, month: int | None, order: str, now: datetime) -> float | None:
    numbers = list(map(int, _NUMBER.findall(date)))
    if numbers[0] > 31 or "月" in date or "월" in date:
        order = "ymd"
    elif month is not None:
        order = "dmy"
    if month is not None:
        numbers.insert(1, month)
    parts = dict(zip(order if len(numbers) > 2 else order.replace("y", ""), numbers, strict=False))
    year = parts.get("y", now.year)
    year += 2000 if year < 70 else 1900 if year < 100 else -_BUDDHIST_YEARS if year > 2500 else 0
    if year < 1970:  # a year of another calendar
        return None
    try:
        day = datetime(year, parts["m"], parts["d"], tzinfo=UTC)
        if "y" not in parts and (day - now).days > 0:  # apps leave out the year of a recent date
            day = day.replace(year=year - 1)
    except (KeyError, ValueError):
        return None
    return day.timestamp()


@lru_cache(4096)
def _seconds(time: str) -> int:
    """Return a time of day as seconds since midnight, converted to UTC if it has an offset."""
    if not (match := _CLOCK.fullmatch(time)):
        return 0
    hour, rest = int(match[2]), match[5]
    word = match[1].strip() or _NO_PERIOD.sub("", rest).strip()
    if word and hour <= 12 and (period := period_of(word)):
        is_early = period.startswith(("am", "morning", "midnight")) or (period.startswith("night") and hour % 12 < 6)
        hour = hour % 12 + (0 if is_early else 12)
    seconds = 3600 * hour + 60 * int(match[3]) + int(match[4] or 0)
    if offset := _OFFSET.search(rest):
        seconds -= int(f"{offset[1]}1") * (3600 * int(offset[2]) + 60 * int(offset[3] or 0))
    return seconds
