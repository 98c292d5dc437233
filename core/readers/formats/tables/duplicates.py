"""Counts a table's duplicated rows once. People do say short things twice, so those need more evidence."""

from collections.abc import Iterable, Iterator, Sequence

from core.lines import Line
from core.readers.formats.tables.columns import Row
from core.readers.reading import Reading

_DUPLICATES = "duplicated rows"
_LONG_LINE = 60  # characters
_SHORTEST_RUN = 5  # different lines in the same order, which do not recur by chance


def distinct_rows(rows: Iterable[Row], sample: Sequence[Row], text: str, reading: Reading) -> Iterator[Row]:
    """If the first column numbers the rows, drop a row that has the number and the text of an earlier one."""
    first = next(iter(sample[0])) if sample else text
    numbers = [row.get(first, "") for row in sample]
    if not all(map(str.isdecimal, numbers)) or not len(numbers) / 2 <= len(set(numbers)) < len(numbers):
        return iter(rows)
    return _unseen(rows, reading)


def _unseen(rows: Iterable[Row], reading: Reading) -> Iterator[Row]:
    seen = set()
    for row in rows:
        if (key := tuple(row.values())) in seen:
            reading.skipped[_DUPLICATES] += 1
        else:
            seen.add(key)
            yield row


def distinct_lines(lines: Iterable[Line], reading: Reading) -> list[Line]:
    """Drop a repeated line if it is long, follows itself, or is part of a repeated run."""
    lines, kept = list(lines), []
    firsts: dict[str, int] = {}
    in_run = False
    for place, line in enumerate(lines):
        first = firsts.setdefault(line.text, place)
        if first == place or not line.text:
            in_run = False
            kept.append(line)
            continue
        if not in_run and (run := lines[place : place + _SHORTEST_RUN]) == lines[first : first + _SHORTEST_RUN]:
            in_run = len({one.text for one in run}) == _SHORTEST_RUN
        if in_run or line == lines[place - 1] or (len(line.text) >= _LONG_LINE and line == lines[first]):
            reading.skipped[_DUPLICATES] += 1
        else:
            kept.append(line)
    return kept
