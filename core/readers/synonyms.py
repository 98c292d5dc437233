"""Reads a list of synonyms, written as one group to a row, as a table, or as JSON."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from core.errors import Refusal
from core.limits import MB, Limits
from core.lines import Line
from core.readers.allowance import Allowance
from core.readers.containers.documents import text_of
from core.readers.containers.entry import UploadEntry
from core.readers.containers.unpacking import unpack
from core.readers.options import ReadOptions
from core.readers.reading import Reading
from core.readers.unreadable import Unreadable
from core.text.plain import plain

LABEL = "synonym list"
SEPARATOR = ", "

_MOST_MB = 30  # the largest public thesauri fit
_LONGEST_ROW = 50_000
_LONGEST_ENTRY = 4  # words; more is a definition or a sentence
_BETWEEN = re.compile(r"[,;:|/\t，、；：→]|=>?|<?->|(?<= )[-–—](?= )")
_NOT_AN_ENTRY = re.compile(r"\([^()]*\)|#.*|\A\s*(?:[-*•]|\d+[.)])\s")  # "(noun)", a comment, a bullet
_WORDS = re.compile(r"(?=.*[^\W\d_])[^<>\[\]{}\"]{1,60}")
_HEADWORDS = re.compile(
    r"(?i)(?:head|base|root|main)?[ _-]?(?:words?|terms?|lemma|key|original|wort|mot|palabra)[ _]?\d*"
)
_SYNONYMS = re.compile(r"(?i)(?:s[iy]n[oó]n[iy]m\w*|syns?|alternatives?|replacements?|同[义義][词詞])[ _]?\d*")
_HEADER_ROWS = 10  # rows to search for the header, since a title may come first
_NOT_A_LIST = "is not a list of synonyms; write each group on a row of its own, such as: big, large, huge"


def read_synonyms(name: str, data: bytes, limits: Limits) -> Reading:
    """Read one line for each group of synonyms, with SEPARATOR between its words. Raises only `Refusal`."""
    allowance, reading = Allowance(name, limits), Reading(ReadOptions())
    allowance.check_upload(len(data))
    files = list(unpack(UploadEntry.of(PurePosixPath(name), data), allowance))
    if sum(file.size for file in files) > _MOST_MB * MB:
        raise Refusal(f"{name} is over the limit of {_MOST_MB} MB for synonyms; send the part that you need.")
    for file in files:
        try:
            reading.lines += _read(text_of(file, allowance), reading)
        except Unreadable as cause:
            reading.problems.append(f"{file.path} {cause}")
    if not reading.lines:
        raise Refusal(reading.problems[0] if reading.problems else f"{name} {_NOT_A_LIST}")
    return reading


def _read(text: str, reading: Reading) -> list[Line]:
    rows = [row for row in map(_entries, _rows(text.strip(" \n"))) if row]
    groups = [[entry for entry in row if entry.count(" ") < _LONGEST_ENTRY] for row in rows]
    groups = [group for group in groups if len(group) > 1]
    # Prose has commas too, but most of what stands between them is long.
    if not groups or sum(map(len, groups)) < 0.6 * sum(map(len, rows)):
        raise Unreadable(_NOT_A_LIST)
    if alone := len(rows) - len(groups):
        reading.skipped["rows without synonyms"] += alone
    reading.formats[LABEL] += 1
    return [Line(row) for row in dict.fromkeys(map(SEPARATOR.join, groups))]


def _entries(cells: list[str]) -> list[str]:
    parts = (part for cell in cells for part in _BETWEEN.split(_NOT_AN_ENTRY.sub("", plain(cell))))
    entries = (" ".join(part.replace("_", " ").split()).strip(" \"'“”‘’„[]{}*.") for part in parts)
    return list(dict.fromkeys(filter(_WORDS.fullmatch, entries)))


def _rows(text: str) -> list[list[str]]:
    rows = [row for row in text.split("\n") if not row.lstrip().startswith(("#", "//", "```", "sep="))]
    text = "\n".join(rows)
    if re.match(r'\s*(?:\{|\[\s*[\[{"])', text):
        return list(_json_rows(_parsed(text)))
    if max(map(len, rows), default=0) > _LONGEST_ROW:
        raise Unreadable(_NOT_A_LIST)
    if not any(map(_BETWEEN.search, rows)):
        return [row.split() for row in rows if not row.rstrip().endswith(tuple(".!?"))]
    for number, row in enumerate(rows[:_HEADER_ROWS]):
        for delimiter in ",;\t|:":
            if columns := _wanted(next(csv.reader([row], delimiter=delimiter), [])):
                table = (next(csv.reader([row], delimiter=delimiter), []) for row in rows[number + 1 :])
                return [
                    [cell for at, cell in enumerate(cells) if columns[min(at, len(columns) - 1)]] for cells in table
                ]
    return [[row] for row in rows]


def _wanted(names: list[str]) -> list[bool]:
    """Return which columns hold words or synonyms, not antonyms, ids or definitions; [] if `names` is no header."""
    names = [name.strip(' "') for name in names]
    wanted = [bool(_HEADWORDS.fullmatch(name) or _SYNONYMS.fullmatch(name)) for name in names]
    if any(map(_SYNONYMS.fullmatch, names)) or sum(name[-1:].isdigit() for name in names) == sum(wanted) > 1:
        wanted[0] |= sum(wanted) == 1 and names[0].lower() not in ("", "id")
        return wanted if len(names) > 1 else []
    return []


def _parsed(text: str) -> object:
    try:
        try:
            return json.loads(text)
        except ValueError:
            return [json.loads(row) for row in text.split("\n") if row.strip()]
    except (ValueError, RecursionError):
        raise Unreadable("begins as JSON but is not valid; look for a stray comma or a missing bracket.") from None


def _json_rows(value: object, depth: int = 4) -> Iterator[list[str]]:
    """Yield groups from {"big": ["large"]}, [["big", "large"]] or [{"word": "big", "synonyms": ["large"]}].

    Any of these may be nested in other objects or lists.
    """
    if isinstance(value, str):
        yield [value]
    elif isinstance(value, list) and depth:
        if _is_group(value) and not any(map(_BETWEEN.search, _strings(value))):
            yield _strings(value)
        else:
            for item in value:
                yield from _json_rows(item, depth - 1)
    elif isinstance(value, dict) and depth:
        if any(_SYNONYMS.fullmatch(key) and _is_group(item) for key, item in value.items()):
            named = (item for key, item in value.items() if _HEADWORDS.fullmatch(key) or _SYNONYMS.fullmatch(key))
            yield [word for item in named for word in _strings(item)]
            return
        for key, item in value.items():
            if _is_group(item):
                yield [key, *_strings(item)]
            elif isinstance(item, dict) and _is_group(item.get("synonyms")):
                yield [key, *_strings(item["synonyms"])]
            else:
                yield from _json_rows(item, depth - 1)


def _is_group(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and not any(isinstance(v, list | dict) for v in value))


def _strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
