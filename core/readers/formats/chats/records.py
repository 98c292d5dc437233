"""Finds the lists of records anywhere in a JSON document, as tables with column names like "author.name"."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from core.readers.formats.chats.stamps import HINT, stamps_in
from core.readers.formats.json_text import TOO_DEEP
from core.readers.formats.tables.columns import Row, names_text
from core.readers.formats.tables.json import MAX_DEPTH
from core.readers.formats.tables.rows import under_headings
from core.readers.options import ReadOptions
from core.readers.unreadable import Unreadable

_MOST_SHARED_CELLS = 20
_DEEPEST_CELL = 4
_SAMPLE_ITEMS = 400


class Records(NamedTuple):
    """One list in a document."""

    items: list[Any]
    shared: dict[str, str]  # fields of the enclosing objects, such as a date or sender for the whole list

    def rows(self, options: ReadOptions) -> Iterator[Row]:
        if isinstance(self.items[0], list):
            grid = ([_words(cell) for cell in item] for item in self.items if isinstance(item, list))
            return under_headings(grid, options)
        return (self.shared | dict(_cells(item, "", 0)) for item in self.items if isinstance(item, dict))


def lists_in(document: object) -> dict[str, list[Records]]:
    """Return the document's lists by path. Lists at the same path, such as several chats' messages, are grouped."""
    found: dict[str, list[Records]] = defaultdict(list)

    def visit(value: Any, path: str, shared: dict[str, str], depth: int) -> None:
        if depth > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        if isinstance(value, dict) and _is_keyed(value, dict):  # records under their ids
            value = [{"(key)": key} | item for key, item in value.items()]
        if isinstance(value, list):
            if value and isinstance(value[0], str) and HINT.search(value[0]):
                found[path].append(Records([_stamp_and_text(str(item)) for item in value], shared))
            elif value and isinstance(value[0], dict | list):
                found[path].append(Records(value, shared))
                for item in value if any(map(_has_nested, value[:_SAMPLE_ITEMS])) else ():
                    visit(item, f"{path}/", shared, depth + 1)
        elif isinstance(value, dict):
            nested = {key: item for key, item in value.items() if isinstance(item, dict | list) and item}
            if not nested:
                return
            own = {key: _words(item) for key, item in value.items() if key not in nested and not names_text(key)}
            shared = dict(
                [*shared.items(), *((f"{key} (all)", cell) for key, cell in own.items())][:_MOST_SHARED_CELLS]
            )
            is_keyed = _is_keyed(value, list)  # lists under their days, their senders or their chats
            for key, item in nested.items():
                if is_keyed:
                    visit(item, f"{path}*", shared | {"(key)": key}, depth + 1)
                else:
                    visit(item, path + key, shared, depth + 1)

    visit(document, "", {}, 0)
    if isinstance(document, dict) and (table := _by_columns(document)):
        found["columns"].append(Records(table, {}))
    return found


def _has_nested(item: object) -> bool:
    inside = item.values() if isinstance(item, dict) else item if isinstance(item, list) else ()
    return any(part and isinstance(part, dict | list) for part in inside)


def _stamp_and_text(row: str) -> dict[str, str]:
    """Split a log entry that is stored as one string into its time and its text."""
    _, start, end = next(stamps_in(row[:80]), (None, 0, 0))
    return {"time": row[start:end], "text": row[end:].lstrip("]),|- \t")}


def _is_keyed(value: dict[str, Any], kind: type) -> bool:
    """Whether an object's keys are data, such as ids: its values are all similar records, or lists of them."""
    if len(value) < 2 or not all(isinstance(item, kind) and item for item in value.values()):
        return False
    first, second, *_ = (item[0] if kind is list else item for item in value.values())
    return isinstance(first, dict) and isinstance(second, dict) and len(first.keys() & second.keys()) > 1


def _by_columns(document: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of a table that pandas wrote column by column."""
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        names = list(map(str, document["columns"]))
        return [dict(zip(names, cells, strict=False)) for cells in document["data"] if isinstance(cells, list)]
    columns = [list(column.values()) if isinstance(column, dict) else column for column in document.values()]
    if len(columns) < 3 or not all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return []
    return [dict(zip(document, cells, strict=True)) for cells in zip(*columns, strict=True)]


def _cells(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            if {"year", "month", "day"} <= value.keys():
                yield prefix + key, "{year}-{month}-{day}".format_map(value)
            elif depth < _DEEPEST_CELL:
                yield from _cells(value, f"{prefix}{key}.", depth + 1)
        elif not isinstance(value, list):
            yield prefix + key, _words(value)
        elif names_text(key) or key.lower() in ("segment", "segments", "fragments", "parts", "runs"):
            # A text split into pieces. A piece with three or more keys is a separate message.
            pieces = (part.get("text") if isinstance(part, dict) and len(part) < 3 else part for part in value)
            yield f"{prefix}{key}.text", "".join(map(_words, pieces))


def _words(value: object) -> str:
    return "" if value is None or value != value or isinstance(value, dict | list) else str(value)
