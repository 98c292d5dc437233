"""Bounds when a line was really written. Logs and tables give local times, which are stored as if they were UTC."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from math import inf

from core.lines import Line

_DAY = 24 * 3600
_FURTHEST_AHEAD, _FURTHEST_BEHIND = 14 * 3600, 12 * 3600  # from UTC, among the world's time zones


def earliest_time(line: Line) -> float | None:
    """Return the earliest time at which the line may have been written, to compare with the time of an erasure."""
    return line.time - _FURTHEST_AHEAD if line.time is not None and line.local else line.time


def within(lines: Iterable[Line], since: float, until: float) -> Callable[[Line], bool]:
    """Return a predicate for whether one of a file's lines may have been written in this range, in any time zone."""
    shifts = _possible_shifts(lines) if (since, until) != (-inf, inf) else [0.0]

    def may_be_within(line: Line) -> bool:
        time = line.time or 0
        if not line.local:
            return since <= time <= until
        behind = _FURTHEST_BEHIND + (0 if time % _DAY else _DAY)  # a date without a time is kept as its midnight
        return any(since - behind <= time + shift <= until + _FURTHEST_AHEAD for shift in shifts)

    return may_be_within


def _possible_shifts(lines: Iterable[Line]) -> list[float]:
    """Return the offsets to try, in seconds. In a file of one day, 01/03 may be in March or January, so both count."""
    days = {line.time // _DAY * _DAY for line in lines if line.time is not None and line.local}
    if len(days) == 1 and (day := datetime.fromtimestamp(min(days), UTC)).day <= 12:
        return [0, (day.replace(month=day.day, day=day.month) - day).total_seconds()]
    return [0]
