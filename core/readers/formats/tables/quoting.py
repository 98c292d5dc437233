"""Splits a table with quoted cells, so that a quote which is never closed does not swallow the rows after it."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice

ROW = re.compile(r".*\n|.+")
_SAMPLE_ROWS = 20
_MOST_FIRST_CELLS = 1000


def quoted_records(text: str, separator: str) -> Iterator[list[str]]:
    """Yield each record's cells. An unclosed quote is kept as a literal character of its own row."""
    start = end = 0  # of the record that is being read
    last_row = 0  # where that record's last row starts
    width = 1  # the fewest cells that make a row look like a record
    first_cells: set[str] = set()

    def rows() -> Iterator[str]:
        nonlocal last_row, end
        while match := ROW.match(text, end):
            last_row, end = match.span()
            yield match[0]

    while start < len(text):
        for cells in _reader(rows(), separator):
            if last_row > start and _runs_on(text[start:end], separator, width, first_cells):
                yield from (_row_alone(row[0], separator) for row in ROW.finditer(text, start, last_row))
                start = end = last_row  # the last row may open a quoted cell of its own
                break
            start = end
            if cells:
                width = 2 if len(cells) > 1 else width
                if len(first_cells) < _MOST_FIRST_CELLS:
                    first_cells.add(cells[0])
            yield cells


def _runs_on(record: str, separator: str, width: int, first_cells: set[str]) -> bool:
    """Whether a record of several rows is really several records.

    It is if its quoting is broken and its later rows have cells, or if each of them begins as earlier records did.
    """
    if record.find(separator, record.index("\n")) < 0 and width > 1:
        return False
    later = [row[0].split(separator, 2) for row in islice(ROW.finditer(record), 1, _SAMPLE_ROWS) if row[0].strip()]
    if later and all(len(cells) > 1 and cells[0] in first_cells and cells[1][:1].strip() for cells in later):
        return True
    return 2 * sum(len(cells) >= width for cells in later) >= len(later) and _is_broken(record, separator)


def _is_broken(record: str, separator: str) -> bool:
    try:
        next(_reader((row[0] for row in ROW.finditer(record.rstrip(" \n"))), separator, strict=True))
    except csv.Error:
        return True
    return False


def _row_alone(row: str, separator: str) -> list[str]:
    cells = next(_reader([row.rstrip("\n") + "\n"], separator))
    if cells and cells[-1].endswith("\n"):  # still inside the quote
        cells[-1:] = f'"{cells[-1][:-1]}'.split(separator)
    return cells


def _reader(rows: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(rows, delimiter=separator, skipinitialspace=True, strict=strict)
