"""JSON and JSON Lines: strings, records or rows, at the top or nested. markov-discord's import file is one."""

from collections.abc import Iterator
from typing import Any

from core.lines import Line
from core.readers.formats.json_text import TOO_DEEP, is_json, values_in
from core.readers.formats.tables.columns import Row, names_speaker, names_text, same_name
from core.readers.formats.tables.rows import lines_of, under_headings
from core.readers.options import ReadOptions
from core.readers.reading import Reading
from core.readers.unreadable import Unreadable

NAME = "json"
LABEL = "JSON table"

MAX_DEPTH = 64
_NAME_KEYS = ("name", "display_name", "username", "screen_name")
_SAMPLE_ITEMS = 200
_NESTED = (list, dict)


def recognises(text: str) -> bool:
    return is_json(text)


def read(text: str, reading: Reading) -> Iterator[Line]:
    values = list(values_in(text, reading))
    table = values[0] if len(values) == 1 else values
    return lines_of(_Flattener(reading.options).rows(table, "text", {}, 0), reading)


class _Flattener:
    """Flattens JSON into rows: one for each record or string in a list, with any enclosing record's speaker."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options

    def rows(self, value: Any, key: str, above: Row, depth: int) -> Iterator[Row]:
        if depth > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        if isinstance(value, dict):
            yield from self._record(value, above, depth + 1)
        elif not isinstance(value, list):
            yield {**above, key: _cell(value)}
        elif value and all(map(_is_flat_list, value)):
            yield from under_headings(([_cell(cell) for cell in cells] for cells in value), self._options)
        elif self._are_keyed_by_speaker(value, key):
            yield from self._keyed_rows(value, depth)
        else:
            for item in value:
                yield from self.rows(item, key, above, depth + 1)

    def _record(self, record: dict[str, Any], above: Row, depth: int) -> Iterator[Row]:
        nested = {key: value for key, value in record.items() if isinstance(value, _NESTED)}
        cells = {key: _cell(value) for key, value in record.items() if key not in nested}
        if not nested:
            yield {**above, **cells}
            return
        for key in filter(self._is_speaker, list(nested)):
            if cells and _is_flat_list(nested[key]) and len(nested[key]) <= 1:  # "speakers": ["Ann"]
                cells[key] = "".join(map(_cell, nested.pop(key)))
        is_parallel = not cells or (any(map(self._is_speaker, nested)) and any(map(names_text, nested)))
        if is_parallel and len(nested) > 1 and (rows := self._side_by_side(nested)):
            yield from rows
            return
        for key in [key for key in nested if self._is_speaker(key) and isinstance(nested[key], dict)]:
            if name := next(filter(None, map(record[key].get, _NAME_KEYS)), None):
                cells[key] = _cell(name)
                del nested[key]
        yield {**above, **cells}
        above = {**above, **{key: cell for key, cell in cells.items() if self._is_speaker(key)}}
        for key, value in nested.items():
            yield from self.rows(value, key, above, depth)

    def _side_by_side(self, nested: dict[str, Any]) -> Iterator[Row] | None:
        """Return rows from lists keyed by column name, as pandas writes them, or by speaker; otherwise None."""
        lists = {key: list(value.values()) if _is_indexed(value) else value for key, value in nested.items()}
        if not all(map(_is_flat_list, lists.values())):
            return None
        if not any(names_text(key) or same_name(key, self._options.text_column) for key in lists):
            return ({"speaker": key, "text": _cell(cell)} for key, cells in lists.items() for cell in cells)
        if len(set(map(len, lists.values()))) > 1:
            return None
        return (dict(zip(lists, map(_cell, cells), strict=True)) for cells in zip(*lists.values(), strict=True))

    def _are_keyed_by_speaker(self, items: list[Any], key: str) -> bool:
        """Whether a list's items are like {"Ann": "Hello"}."""
        keys = [_own_keys(item) for item in items[:_SAMPLE_ITEMS]]
        names = {own[0] for own in keys if len(own) == 1}
        are_single = sum(len(own) == 1 for own in keys) >= 0.8 * len(keys)
        are_names = len(names) > 1 or (key != "text" and names_text(key) and any(name[:1].isupper() for name in names))
        return are_single and are_names and not self._options.text_column and not any(map(names_text, names))

    def _keyed_rows(self, items: list[Any], depth: int) -> Iterator[Row]:
        if depth > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        for item in items:
            yield from ({"speaker": name, "text": _cell(item[name])} for name in _own_keys(item))
            for inner in item.values() if isinstance(item, dict) else [item]:
                if isinstance(inner, list):  # the branches of a choice
                    yield from self._keyed_rows(inner, depth + 1)

    def _is_speaker(self, key: str) -> bool:
        return names_speaker(key, exactly=True) or same_name(key, self._options.speaker_column)


def _own_keys(item: object) -> list[str]:
    """Return an object's keys that hold text, without private ones such as "_id"."""
    return (
        [key for key, value in item.items() if isinstance(value, str) and key[:1] != "_"]
        if isinstance(item, dict)
        else []
    )


def _is_flat_list(value: object) -> bool:
    return isinstance(value, list) and not any(isinstance(item, _NESTED) for item in value)


def _is_indexed(value: object) -> bool:
    return isinstance(value, dict) and all(map(str.isdecimal, value))


def _cell(value: object) -> str:
    return "" if value is None or value != value else str(value)  # pandas writes NaN for a missing value
