"""Converts a table's rows to lines, for any table format."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from core.lines import Line
from core.readers.dialogue.directions import without_asides
from core.readers.formats import transcript
from core.readers.formats.tables.columns import (
    Row,
    choose_columns,
    names_speaker,
    names_text,
    possible_speaker_column,
    same_name,
    words_of,
)
from core.readers.formats.tables.duplicates import distinct_lines, distinct_rows
from core.readers.formats.tables.posts import are_posts, own_words
from core.readers.options import ReadOptions
from core.readers.reading import Reading
from core.text.markup import unescaped
from core.text.names import quoted

Cells = Sequence[str]

_MOST_TITLE_ROWS = 10
_MOST_COLUMNS = 500
_SAMPLE_ROWS = 2000
_ASKING = ("prompt", "instruction", "question", "input", "user", "human", "context")
_ANSWERING = ("response", "completion", "answer", "output", "assistant", "bot", "reply")
_HEADING = re.compile(r"(?:[^\W\d]|#)[\w #()/.%'’-]{0,40}(?<![.])|Unnamed: \d+|")
_NOBODY = re.compile(r"\W*+(?i:n/?a|nan|null|none|(?-i:system)|(?:stage|scene)[ _]directions?)?\W*+")


def lines_of(rows: Iterable[Row], reading: Reading) -> Iterator[Line]:
    rows = iter(rows)
    sample = list(islice(rows, _SAMPLE_ROWS))
    if not sample:
        return iter(())
    if not reading.options.text_column and (turns := _turn_columns(sample)):
        return (Line(row[name], name) for row in chain(sample, rows) for name in turns if row.get(name))
    text, speaker = choose_columns(sample, reading.options)
    sample = [row for row in sample if text in row]
    rows = distinct_rows(chain(sample, (row for row in rows if text in row)), sample, text, reading)
    has_cast = speaker is not None and _mostly_has(speaker, sample)
    if speaker and has_cast:
        lines = _speeches(rows, text, speaker, reading)
    elif not reading.options.speaker_column and _are_labelled([row[text] for row in sample]):
        return transcript.read("\n".join(row[text] for row in rows), reading)
    else:
        if not (speaker or reading.options.speaker_column) and (name := possible_speaker_column(sample, text)):
            reading.doubt(f"The column {quoted(name)} may name speakers. If so, choose it with --speaker-column.")
        lines = (Line(unescaped(row[text]), row.get(speaker or "") or None) for row in rows)
    lines = iter(distinct_lines(own_words(lines, reading) if sample and are_posts(sample[0]) else lines, reading))
    return without_asides(lines, reading) if has_cast else lines


def _turn_columns(sample: list[Row]) -> list[str]:
    """Return the columns of a table that has an exchange in each row, such as a prompt and a response."""
    by_words = {" ".join(words_of(name)): name for name in sample[0]}
    pair = [next(filter(None, map(by_words.get, side)), "") for side in (_ASKING, _ANSWERING)]
    has_own_text = any(names_speaker(name) or names_text(name) for name in sample[0] if name not in pair)
    return pair if all(pair) and not has_own_text else []


def _are_labelled(cells: list[str]) -> bool:
    """Whether the cells hold their own speakers, as in "Ann: Hello"."""
    cells = cells[:200]
    return sum(":" in cell[:40] or "：" in cell[:20] for cell in cells) > len(cells) / 2 and transcript.recognises(
        "\n".join(cells)
    )


def under_headings(grid: Iterable[Cells], options: ReadOptions) -> Iterator[dict[str, str]]:
    """Yield each row as a dict keyed by the header. Without a header, the columns are named 1, 2, 3."""
    grid = iter(grid)
    top = list(islice(grid, _MOST_TITLE_ROWS + 40))
    start = find_header(top, options)
    header = [""] * max(map(len, top), default=0) if start is None else top[start]
    names = [name.strip() or str(number) for number, name in enumerate(header[:_MOST_COLUMNS], 1)]
    names = [name if name not in names[:place] else f"{name} {place + 1}" for place, name in enumerate(names)]
    for cells in chain(top[0 if start is None else start + 1 :], grid):
        if cells != header:  # concatenated files repeat the header
            yield dict(zip(names, cells, strict=False))


def find_header(top: Sequence[Cells], options: ReadOptions) -> int | None:
    """Return the header's index among a table's first rows, skipping any title, or None if there is no header."""
    width = max((sum(map(bool, cells)) for cells in top[_MOST_TITLE_ROWS:] or top[-1:]), default=0)
    for place, cells in enumerate(top[:_MOST_TITLE_ROWS]):
        if any(same_name(cell, options.text_column) for cell in cells):
            return place
        headings = [cell.strip() for cell in cells if cell.strip()]
        if len(headings) >= min(width, 2) and _are_headings(headings):
            below = {cell for cells in top[place + 1 :] for cell in cells}
            is_unlike_the_rows = len(headings) >= width - 1 and below.isdisjoint(headings)
            if is_known_header(cells) or (is_unlike_the_rows and all(len(name.split()) <= 2 for name in headings)):
                return place
    return None


def is_known_header(cells: Cells) -> bool:
    return any(len(cell.split()) <= 2 and (names_text(cell) or names_speaker(cell)) for cell in cells)


def _are_headings(cells: Cells) -> bool:
    """Whether the cells are column headings. A few like "Season no." or "Spoken?" pass; ASS's "Format: Layer" fails."""
    plain = [cell for cell in cells if _HEADING.fullmatch(cell)]
    odd = [cell for cell in cells if not _HEADING.fullmatch(cell)]
    return len(plain) >= 2 * len(odd) and not any(": " in cell or cell[0].isdigit() for cell in odd)


def _mostly_has(column: str, rows: list[Row]) -> bool:
    return sum(bool(_speaker(row.get(column, ""))) for row in rows) >= len(rows) / 4


@lru_cache(1024)
def _speaker(cell: str) -> str | None:
    return None if _NOBODY.fullmatch(cell) else f"Speaker {cell}" if cell.isdecimal() else cell.strip()


def _speeches(rows: Iterable[Row], text: str, speaker: str, reading: Reading) -> Iterator[Line]:
    for row in rows:
        if name := _speaker(row.get(speaker, "")):
            yield Line(unescaped(row[text]), name)
        elif row[text].strip():
            reading.skipped["stage directions"] += 1
