"""JSON and JSON Lines, for the tables and the chat exports that come in them."""

import json
import re
from collections.abc import Iterator

from core.readers.layout import rows
from core.readers.reading import Reading
from core.readers.unreadable import Unreadable

TOO_DEEP = "nests its JSON too deeply; send a flat list of lines or records."

_SAMPLE_CHARS = 64_000
_STRING = r"""(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')"""
# A transcript may open with a bracket too: "[Scene 1]", "{Laughs}", "[09:14]".
_OPENING = re.compile(
    rf"\s*+(?:\[\s*+)*+\{{\s*+(?:{_STRING}\s*+:|\}}|[a-z]\w*+: *+[\"'\[\d])"
    rf"|\s*+(?:\[\s*+)++(?:(?:{_STRING}|-?\d++|null)\s*+(?:,|\]\s*+(?:[,\]]|\n\[|\Z))|\]\s*+\Z)"
    rf"|\s*+(?:\[\s*+){{4}}"
)
# A comment, the fence of a pasted code block, or the start of a JavaScript statement.
_PREAMBLE = re.compile(
    r"(?:\s*+(?://|#|```).*+\n){0,5}"
    r"(?:\s*+(?:export default |(?:export )?(?:(?:var|let|const) )?[\w.$]{1,80}+ ?= ?)(?=[\[{]))?"
)
_KEY = re.compile(r'"([\w ]{1,40}+)"\s*+:')
# A tool that truncates text can leave half of an emoji's surrogate pair, which cannot be encoded again.
_LONE_SURROGATE = re.compile(r"\\ud(?:[89ab]\w\w(?!\\ud[c-f])|(?<!\\ud[89ab]\w\w\\ud)[c-f]\w\w)", re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)  # allows line breaks inside strings


def is_json(text: str) -> bool:
    return _OPENING.match(text, _start_of(text)) is not None


def keys_in(text: str) -> set[str]:
    """Return the keys near the start, at any depth, or an empty set if the text is not JSON."""
    return set(_KEY.findall(text, 0, _SAMPLE_CHARS)) if is_json(text) else set()


def values_in(text: str, reading: Reading) -> Iterator[object]:
    """Yield a JSON document's one value, or each value of JSON Lines."""
    if start := _start_of(text):
        text = "\n" * text.count("\n", 0, start) + text[start:].rstrip("`;\n ")  # errors keep their line numbers
    text = _LONE_SURROGATE.sub(r"\\u0020", text)
    try:
        try:
            yield _DECODER.decode(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data" or "\n" in text[: error.pos].strip():
                yield _hand_written(text, error)
            else:
                yield from _one_in_each_row(text, reading)
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    except ValueError:
        raise Unreadable("holds a number that is too long to read; export it again without it.") from None


def records_in(text: str, reading: Reading) -> Iterator[object]:
    """Like `values_in`, but yield the items of a list, so that an array and JSON Lines read alike."""
    for value in values_in(text, reading):
        yield from value if isinstance(value, list) else [value]


def _hand_written(text: str, error: json.JSONDecodeError) -> object:
    """Parse the text as JSON5, which allows trailing commas, comments, single quotes and bare keys."""
    import pyjson5

    try:
        return pyjson5.decode(text, some=True)
    except pyjson5.Json5Exception:
        raise Unreadable(f"is not valid JSON at line {error.lineno}; mend it or export it again.") from None


def _start_of(text: str) -> int:
    preamble = _PREAMBLE.match(text, 0, _SAMPLE_CHARS)
    return preamble.end() if preamble else 0


def _one_in_each_row(text: str, reading: Reading) -> Iterator[object]:
    for row in filter(str.strip, rows(text)):
        try:
            yield _DECODER.decode(row.rstrip(", "))
        except json.JSONDecodeError:
            reading.skipped["damaged rows"] += 1
