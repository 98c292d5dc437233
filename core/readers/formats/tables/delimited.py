"""CSV and TSV, with commas, semicolons, tabs or bars between cells, under a header or without one."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from core.lines import Line
from core.readers.formats.tables.columns import names_text
from core.readers.formats.tables.quoting import ROW, quoted_records
from core.readers.formats.tables.rows import Cells, find_header, is_known_header, lines_of, under_headings
from core.readers.formats.tables.separators import as_csv
from core.readers.options import ReadOptions
from core.readers.reading import Reading

NAME = "csv"
LABEL = "CSV table"

_SEPARATORS = ",\t;|"
_SAMPLE_CHARS = 32_000
_SAMPLE_ROWS = 50
_RULE = re.compile(r"[-: ]*")  # under a Markdown table's header

csv.field_size_limit(2**31 - 1)  # one cell may hold a whole book


def recognises(text: str) -> bool:
    return _shape_of(as_csv(text[:_SAMPLE_CHARS]), ReadOptions()).is_table


def read(text: str, reading: Reading) -> Iterator[Line]:
    return lines_of(rows_of(text, reading.options), reading)


def rows_of(text: str, options: ReadOptions) -> Iterator[dict[str, str]]:
    text = as_csv(text)
    shape = _shape_of(text, options)
    grid = _grid(text, shape.separator, shape.quoted)
    return under_headings((cells if len(cells) <= shape.width else _mended(cells, shape) for cells in grid), options)


@dataclass(frozen=True)
class _Shape:
    """How the start of a text splits at one separator."""

    separator: str
    quoted: bool
    width: int
    is_table: bool
    is_named: bool
    evenness: float  # the share of rows that have the usual number of cells


def _shape_of(text: str, options: ReadOptions) -> _Shape:
    return _best_shape(text[:_SAMPLE_CHARS], options)


@lru_cache(1)  # several formats ask about the same text
def _best_shape(sample: str, options: ReadOptions) -> _Shape:
    shapes = (_shape(sample, separator, options) for separator in _SEPARATORS)
    return max(shapes, key=lambda shape: (shape.is_table, shape.width > 1, shape.is_named, shape.evenness))


def _shape(sample: str, separator: str, options: ReadOptions) -> _Shape:
    quoted = separator == "," or _follows_quoting(sample, separator)
    top = list(islice(_grid(sample, separator, quoted), _SAMPLE_ROWS))
    start = find_header(top, options)
    header = [] if start is None else top[start]
    body = top if start is None else top[start + 1 :]
    widths = Counter(map(len, body))
    width = len(header) or max(widths, key=widths.__getitem__, default=1)
    evenness = widths[width] / max(len(body), 1)
    is_named = is_known_header(header)
    if width == 1:
        is_table = start == 0 and _is_lone_heading(sample, header[0])
    elif is_named:
        is_table = sum(len(cells) > 1 for cells in body) >= 0.6 * len(body) > 0 or len(top) == 1
        # Prose has commas too, and a row of it may pass for a header. But its rows are uneven.
        is_table &= evenness >= 0.6 or not _is_prose(body)
    else:
        is_table = len(body) >= 3 and evenness >= 0.9 and _looks_machine_made(body, sample, separator)
    return _Shape(separator, quoted, width, is_table, is_named, evenness)


def _grid(text: str, separator: str, quoted: bool) -> Iterator[list[str]]:
    rows = (match[0] for match in ROW.finditer(text))
    grid = quoted_records(text, separator) if quoted else csv.reader(rows, delimiter=separator, quotechar=None)
    filled = (cells for cells in grid if not all(map(_RULE.fullmatch, cells)))
    top = list(islice(filled, 4))
    # R gives its column of row numbers no heading.
    if (
        len(top) > 2
        and all(len(cells) == len(top[0]) + 1 and cells[0].isdecimal() for cells in top[1:])
        and is_known_header(top[0])
    ):
        top[0].insert(0, "")
    return chain(top, filled)


def _mended(cells: list[str], shape: _Shape) -> Cells:
    """Merge surplus cells into the last column, since a hand-typed table leaves that column's commas unquoted."""
    last = shape.width - 1
    return [*cells[:last], f"{shape.separator} ".join(cell for cell in cells[last:] if cell)]


def _follows_quoting(sample: str, separator: str) -> bool:
    """Whether the sample uses CSV quoting: it breaks the rules no more often than it needs them.

    Many TSV files quote nothing, and there a cell that opens with a quotation mark would run on.
    """
    reader = csv.reader(sample.splitlines(keepends=True), delimiter=separator, strict=True)
    flaws, needed = 0, sample.count(f'"{separator}"')
    while True:
        try:
            for cells in reader:
                needed += any(separator in cell or "\n" in cell for cell in cells)
        except csv.Error as error:
            flaws += len(sample) < _SAMPLE_CHARS or "end of data" not in str(error)
        else:
            return needed >= flaws


def _is_prose(body: list[list[str]]) -> bool:
    return sum(cells[0].count(" ") > 2 for cells in body) > len(body) / 3 and len(set(map(len, body))) > 2


def _is_lone_heading(sample: str, heading: str) -> bool:
    """Whether this heads a one-column table. Unlike a text entitled "Dialogue", a table has no blank rows."""
    return names_text(heading) and " " not in heading and "\n\n" not in sample.strip()


def _looks_machine_made(body: list[list[str]], sample: str, separator: str) -> bool:
    """Whether the rows look like an exported table. Verse may also have a comma in each row, but a space follows."""
    if sum(len(cells) > 1 and all(cells[:2]) for cells in body) < 0.9 * len(body):
        return False
    rows = [row for row in sample.split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS] if separator in row]
    has_labels = sum(": " in cells[0] or cells[0].endswith(":") for cells in body) > len(body) / 2
    is_spaced = sum(row.partition(separator)[2].startswith(" ") for row in rows) > len(rows) / 2
    return not has_labels and not is_spaced and "-->" not in sample
