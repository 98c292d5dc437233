"""Removes headers and footers from text that was copied out of a PDF, where nothing else shows the page breaks.

They are found by their rhythm: rows that are alike and recur a page apart, counting upwards or never changing.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise
from statistics import median

from core.readers.dialogue.names import is_heading, is_scene_heading
from core.readers.layout import sample
from core.readers.reading import Reading

_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d{1,6}")
_WORD = re.compile(r"[^\W\d_]{2,}+")
_FEWEST_NUMBERED, _FEWEST_PLAIN = 3, 6
_SHORTEST_PAGE, _SHORTEST_PLAIN_PAGE, _LONGEST_PAGE = 8, 25, 200  # rows; a refrain recurs sooner than a plain footer
_LONGEST_MARK = 160
_MOST_ROWS = 3  # of a header and a footer together


def without_page_marks(text: str, reading: Reading) -> str:
    if not any(_page_marks(sample(text).split("\n"))):
        return text
    rows = text.split("\n")
    marks = {place for places in _page_marks(rows) for place in places}
    if not 0 < len(marks) <= len(rows) / _SHORTEST_PAGE:
        return text
    reading.skipped["page numbers and running heads"] += len(marks)
    return "\n".join(row for place, row in enumerate(rows) if place not in marks)


def _page_marks(rows: list[str]) -> Iterator[list[int]]:
    """Yield the places of each header or footer."""
    repeated = {row for row, count in Counter(rows).items() if count >= _FEWEST_PLAIN and len(row.split()) > 2}
    plain: dict[str, list[int]] = defaultdict(list)
    numbered: dict[Hashable, list[int]] = defaultdict(list)
    for place, row in enumerate(rows):
        if row in repeated:
            plain[row].append(place)
        elif len(row) <= _LONGEST_MARK and _DIGIT.search(row) and not _is_part_of_the_work(row.strip()):
            # A revision's colour may change, so rows are grouped by their first word and also by their last.
            words = _WORD.findall(row.lower())
            for key in enumerate(words[:1] + words[-1:]):
                numbered[key].append(place)
    regular = [places for places in plain.values() if _is_regular(places, _SHORTEST_PLAIN_PAGE, spread=1.25)]
    for places in regular if len(regular) <= _MOST_ROWS else ():  # more would be a passage that is repeated
        beside = (at for place in places for at in (place - 1, place + 1) if 0 <= at < len(rows))
        yield places + [at for at in beside if rows[at].strip(" .-").isdecimal()]
    for places in numbered.values():
        if len(places) >= _FEWEST_NUMBERED and _is_regular(places, _SHORTEST_PAGE, spread=2.2):
            yield places if _count_pages([rows[place] for place in places]) else []


def _is_part_of_the_work(row: str) -> bool:
    """Whether a row with a number is a heading, such as "Scene 2"."""
    return not row.lower().startswith("page") and (is_heading(row) or is_scene_heading(row.partition(" -")[0]))


def _is_regular(places: list[int], shortest: int, spread: float) -> bool:
    lengths = [after - before for before, after in pairwise(places)]
    page = median(lengths)
    return shortest <= page <= _LONGEST_PAGE and _most([page / spread <= one <= page * spread for one in lengths])


def _count_pages(rows: list[str]) -> bool:
    """Whether the rows have much the same words, and their first or last number goes up by about one."""
    words = [set(_WORD.findall(row.lower())) for row in rows]
    if not _most([3 * len(one & other) >= len(one | other) for one, other in pairwise(words)]):
        return False
    numbers = [list(map(int, _NUMBER.findall(row))) for row in rows]
    for end in 0, -1:
        steps = [after[end] - before[end] for before, after in pairwise(numbers)]
        if _most([0 <= step <= 2 for step in steps]) and sum(step > 0 for step in steps) >= len(steps) / 2:
            return True
    return False


def _most(tests: list[bool]) -> bool:
    return sum(tests) >= 0.7 * len(tests)
