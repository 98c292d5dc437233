"""Layout of plain text: sampling it, detecting hard wraps and splitting it into paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from core.text.sentences import STOPS, UNSPACED, is_finished

TIMESTAMP = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AP]M)?[\])]?"
BLANK_ROW = re.compile(r"\n(?:[^\S\n]*+\n)++")

_WINDOWS = 6
_WINDOW_CHARS = 8000
_ROW = re.compile(r"^.*", re.MULTILINE)
_UNSPACED_BREAK = re.compile(f"[{UNSPACED}][^A-Za-z]|[^A-Za-z][{UNSPACED}]")
_RULE = "-=*_~ "  # a row of these characters separates paragraphs, like a blank row
_WIDEST_PAGE = 160


def sample(text: str) -> str:
    """Return whole rows from throughout the text, so that front matter and licences do not decide its format."""
    if len(text) <= _WINDOWS * _WINDOW_CHARS:
        return text
    step = len(text) // _WINDOWS
    starts = range((step - _WINDOW_CHARS) // 2, step * _WINDOWS - _WINDOW_CHARS + 1, step)
    windows = (text[start : start + _WINDOW_CHARS] for start in starts)
    return "\n".join(window.partition("\n")[2].rpartition("\n")[0] or window for window in windows)


def size_without_indents(text: str) -> int:
    """Estimate the text's length in characters if it had only single spaces."""
    excerpt = sample(text)
    return len(text) * len(" ".join(excerpt.split())) // max(1, len(excerpt))


def rows(text: str) -> Iterator[str]:
    """Yield the text's rows lazily, since a list of them would take several times the text's memory."""
    return (match[0] for match in _ROW.finditer(text))


def indent(row: str) -> int:
    return len(row) - len(row.lstrip())


def join_rows(parts: list[str]) -> str:
    """Join wrapped rows with a space, except in Chinese and Japanese and after a hyphen."""
    pieces = parts[:1]
    for before, after in pairwise(parts):
        is_hyphenated = before[-1] == "-" and before[-2:-1].isalpha() and after[0].islower()
        if not is_hyphenated and not _UNSPACED_BREAK.match(before[-1] + after[0]):
            pieces.append(" ")
        pieces.append(after)
    return "".join(pieces)


@dataclass(frozen=True)
class Wrapping:
    """How a text was hard-wrapped. If `width` is None, it was not, and every line break is the writer's own."""

    width: int | None = None
    double_spaced: bool = False
    margin: int | None = None  # the usual indent, if no blank rows part its paragraphs

    @classmethod
    def of(cls, text: str) -> "Wrapping":
        """Detect the wrapping. A text is wrapped if the rows that stop mid-sentence are all near the greatest width."""
        excerpt = sample(text)
        filled = [(n, row) for n, raw in enumerate(excerpt.split("\n")) if (row := raw.strip()).strip(_RULE)]
        breaks = [
            (len(row), m - n)
            for (n, row), (m, following) in pairwise(filled)
            if _opens_midway(following) and not is_finished(row)
        ]
        # Without sentences to go by, a list of rows of like length would be taken for one paragraph.
        if not breaks or sum(map(excerpt.count, STOPS)) < len(filled) / 12:
            return cls()
        width = median_low(length for length, _ in breaks)
        full = [gap for length, gap in breaks if 0.75 * width <= length <= 1.25 * width]
        longer = sum(len(row) > 1.4 * width for _, row in filled)
        if not 20 <= width <= _WIDEST_PAGE or len(full) < 0.7 * len(breaks) or longer > 0.3 * len(full):
            return cls()
        margins = [indent(raw) for raw in excerpt.split("\n") if raw.strip()[:1].islower()]
        is_dense = bool(margins) and excerpt.count("\n") < 1.04 * len(filled) and excerpt.count(" ") > len(filled)
        return cls(width, median_low(full) > 1, median_low(margins) if is_dense else None)

    def continues(self, row: str, following: str) -> bool:
        """Whether the break between two stripped rows is inside a paragraph."""
        if row[-1] in ",;，、":
            return True
        if self.width is None:
            return following[0].islower() and row[0].isupper() and row[-1].isalpha() and len(row) > 30
        if len(row) >= 0.8 * self.width:
            return following[0].islower() or not (self.double_spaced and is_finished(row))
        is_cut = following[0].islower() or (len(row) >= 0.6 * self.width and _opens_midway(following))
        return is_cut and not is_finished(row)

    def opens_paragraph(self, before: str, raw: str) -> bool:
        """Whether a row starts a paragraph where no blank row does: it is indented, or would have fitted above."""
        row = raw.strip()
        if (
            self.margin is None
            or not self.width
            or row[0].islower()
            or not (is_finished(before) or before[-1] in '-—"”’')
        ):
            return False
        is_new_speech = before[-1] in '"”’»' and row[0] in '"“‘«'
        return indent(raw) > self.margin or is_new_speech or len(before) + len(row.split()[0]) < self.width


def paragraphs(text: str, wrapping: Wrapping) -> Iterator[str]:
    """Yield each paragraph, unwrapped into one row."""
    parts: list[str] = []
    blanks = 0
    for raw in rows(text):
        row = raw.strip()
        if not row.strip(_RULE):
            blanks += 1
            continue
        if parts and (
            blanks > wrapping.double_spaced
            or not wrapping.continues(parts[-1], row)
            or (wrapping.margin is not None and wrapping.opens_paragraph(parts[-1], raw))
        ):
            yield join_rows(parts)
            parts = []
        parts.append(row)
        blanks = 0
    if parts:
        yield join_rows(parts)


def _opens_midway(row: str) -> bool:
    return row[0].isalpha() and not row[0].isupper()
