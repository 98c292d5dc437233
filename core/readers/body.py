"""Extracts a document's body: its text without licences, running heads, page numbers and emphasis marks."""

import re
from collections import Counter
from functools import lru_cache

from core.readers.aozora import without_notation
from core.readers.dialogue.names import is_scene_heading
from core.readers.gutenberg import without_boilerplate
from core.readers.layout import sample
from core.readers.options import ReadOptions
from core.readers.page_marks import without_page_marks
from core.readers.reading import Reading
from core.text.sentences import is_finished

_PAGE_NUMBER = re.compile(r"[-–(\[ ]{0,3}(?:(?:page|p\.) )?#[a-z]?(?: ?(?:of|/) ?#)?[-–.)\] ]{0,3}")
_CONTINUED = re.compile(r"(?:#[a-z]? )?\(?continued\)?:?(?: \(#\))?(?: #[a-z]?)?")
_NUMBER = re.compile(r"\d+")
_BLOCK_QUOTE = re.compile(r"^> ", re.MULTILINE)
_EDGE_ROWS = 3
_EMPHASES = {
    "_": re.compile(r"_(?<![\w/=:]_)_?(?=[^\s_])([^_]{1,400}+)(?<=\S)__?(?!\w)"),
    "**": re.compile(r"\*\*(?<![\w*]\*\*)\*?(?=[^\s*])([^*\n]{1,400}+)\*\*\*?"),
}


def body_of(text: str, reading: Reading) -> str:
    text = without_page_marks(without_notation(without_boilerplate(text, reading), reading), reading)
    if "\f" in text:
        text = _joined_pages(text, reading)
    if text.count("\n>", 0, 5000) > text.count("\n", 0, 5000) / 2:  # a script pasted as Markdown's block quotes
        text = _BLOCK_QUOTE.sub("", text)
    for mark, emphasis in _EMPHASES.items():
        if mark in text:
            text = emphasis.sub(r"\1", text)
    return text


def preview(text: str) -> str:
    """Return a bounded sample of the body, for format detection."""
    return _body_of_sample(sample(text))


@lru_cache(1)  # each format asks in turn
def _body_of_sample(excerpt: str) -> str:
    return body_of(excerpt, Reading(ReadOptions()))


def _joined_pages(text: str, reading: Reading) -> str:
    """Join the pages into one text, without their page numbers and running heads."""
    pages = [page for page in text.split("\f") if page and not page.isspace()]
    edges = Counter(shape for page in pages for shape in _edge_shapes(page))
    # A speaker's name may also start many pages, but unlike a running head it appears throughout them too.
    frequent = [shape for shape, count in edges.most_common(8) if count >= max(3, 0.4 * len(pages))]
    excerpt = sample(text)
    everywhere = Counter(map(_shape, excerpt.splitlines()))
    sampled_pages = excerpt.count("\f") + 1
    running = {shape for shape in frequent if everywhere[shape] <= sampled_pages and not _marks_continued_speech(shape)}

    def is_header_or_footer(row: str) -> bool:
        shape = _shape(row)
        return not shape or shape in running or bool(_PAGE_NUMBER.fullmatch(shape) or _CONTINUED.fullmatch(shape))

    joined = []
    for page in pages:
        rows = page.split("\n")
        kept = [number for number, row in enumerate(rows) if not is_header_or_footer(row)]
        if kept:
            if dropped := sum(bool(row.strip()) for row in rows[: kept[0]] + rows[kept[-1] + 1 :]):
                reading.skipped["page numbers and running heads"] += dropped
            last = rows[kept[-1]].strip()
            runs_on = not (is_finished(last) or is_scene_heading(last) or last.endswith(")"))
            joined.append("\n".join(rows[kept[0] : kept[-1] + 1]) + ("\n" if runs_on else "\n\n"))
    return "".join(joined)


def _edge_shapes(page: str) -> set[str]:
    """Return the `_shape` of the page's first and last rows that are not page numbers."""
    rows = [row for row in page.split("\n") if row.strip()]
    shapes = set()
    for edge in rows[:_EDGE_ROWS], rows[: -_EDGE_ROWS - 1 : -1]:
        shapes.add(next((shape for shape in map(_shape, edge) if not _PAGE_NUMBER.fullmatch(shape)), ""))
    return shapes


def _shape(row: str) -> str:
    """Normalise a row's case, spacing and digits, so that a running head is equal on every page."""
    return _NUMBER.sub("#", " ".join(row[:300].lower().split()))


def _marks_continued_speech(shape: str) -> bool:
    return shape == "(more)" or "cont'd" in shape or "cont’d" in shape
