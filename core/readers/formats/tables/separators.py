"""Rewrites a table whose cells are parted in an unusual way as CSV: by spaces, as R does, or by a string of marks."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable

from core.readers.layout import rows

_SAMPLE_CHARS, _SAMPLE_ROWS = 8000, 20
_QUOTED_CELL = r'"(?:[^"\\]++|\\.)*+"'
_QUOTED_HEADER = re.compile(rf"{_QUOTED_CELL}(?:([ \t]){_QUOTED_CELL})++ *+\n{_QUOTED_CELL}\1")
_MARKS = re.compile(r" ?[+$|:;~^#@%=]{2,9}+ ?|[~^¦§]")


def as_csv(text: str) -> str:
    """Return the text as CSV if it is such a table, and otherwise unchanged."""
    header = _QUOTED_HEADER.match(text, 0, _SAMPLE_CHARS)
    if header and (header[1] == " " or '\\"' in text):
        return _written(csv.reader((row.rstrip(" ") for row in rows(text)), delimiter=header[1], escapechar="\\"))
    top = [row for row in text[:_SAMPLE_CHARS].split("\n", _SAMPLE_ROWS)[:-1] if row.strip()]
    if not top or not _MARKS.search(top[len(top) // 2]):
        return text
    counts = Counter(pair for row in top for pair in Counter(_MARKS.findall(row.strip(" +$|:;~^#@%="))).items())
    for (separator, times), alike in counts.most_common(1):
        if alike >= max(3, 0.9 * len(top)) and (times > 1 or "|" in separator) and all(row[0].isalnum() for row in top):
            return _written(row.split(separator, times) for row in rows(text))
    return text


def _written(grid: Iterable[list[str]]) -> str:
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(grid)
    return table.getvalue()
