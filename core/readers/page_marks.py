"""Removes headers and footers from text that was copied out of a PDF, where nothing else shows the page breaks.

They are found by their rhythm: rows that are alike, recur a page apart, and count upwards.
"""

import re
from collections import defaultdict
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from core.readers.dialogue.names import is_heading, is_scene_heading
from core.readers.layout import sample
from core.readers.reading import Reading

_ENDS_WITH_NUMBER = re.compile(r"([0-9](?<![\d:/,].)\d{0,3}+)[A-Z]?(?: ?(?:of|/) ?\d++)?[.)\] -]*+(?=\n|\Z)")
_STARTS_WITH_NUMBER = re.compile(r"\n *+(\d{1,4}+)[A-Z]?\.? {2,}+(?=[A-Z])")
_WORD = re.compile(r"[^\W\d_]{2,}+")
_FEWEST = 3
_SHORTEST_PAGE, _LONGEST_PAGE = 8, 200  # rows
_LONGEST_MARK = 160


class _Mark(NamedTuple):
    start: int
    end: int
    page: int
    words: frozenset[str]


def without_page_marks(text: str, reading: Reading) -> str:
    excerpt = sample(text)
    if not any(len(marks) >= _FEWEST for marks in _candidates(excerpt)):
        return text
    marks = sorted({mark for group in _candidates(text) if _are_page_marks(group, text) for mark in group})
    if not marks:
        return text
    reading.skipped["page numbers and running heads"] += len(marks)
    starts, ends = [0, *(mark.end + 1 for mark in marks)], [*(mark.start for mark in marks), len(text)]
    return "".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _candidates(text: str) -> list[list[_Mark]]:
    """Return the rows that have a number at one end, grouped by their first word."""
    groups = defaultdict(list)
    for pattern in _ENDS_WITH_NUMBER, _STARTS_WITH_NUMBER:
        for number in pattern.finditer(text):
            start = text.rfind("\n", max(0, number.start(1) - _LONGEST_MARK), number.start(1)) + 1
            end = text.find("\n", number.end(1), number.end(1) + _LONGEST_MARK)
            end = len(text) if end < 0 else end
            if end - start > _LONGEST_MARK:
                continue
            row = text[start:end].strip()
            words = _WORD.findall(row.lower())
            if words and (words[0] == "page" or not (is_heading(row) or is_scene_heading(row.partition(" -")[0]))):
                groups[pattern, words[0]].append(_Mark(start, end, int(number[1]), frozenset(words)))
    return list(groups.values())


def _are_page_marks(marks: list[_Mark], text: str) -> bool:
    if len(marks) < _FEWEST:
        return False
    lengths = [text.count("\n", one.end, other.start) for one, other in pairwise(marks)]
    page = median(lengths)
    in_step = sum(
        0 <= other.page - one.page <= 2
        and 2 * len(one.words & other.words) >= len(one.words | other.words)
        and 0.5 * page <= length <= 2.2 * page
        for (one, other), length in zip(pairwise(marks), lengths, strict=True)
    )
    counts_up = len({mark.page for mark in marks}) > min(len(marks) / 2, 20)
    return _SHORTEST_PAGE <= page <= _LONGEST_PAGE and counts_up and in_step >= 0.7 * len(lengths)
