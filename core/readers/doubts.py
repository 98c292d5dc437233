"""Notices when a file seems to have been misread, so that the admin is told what was seen and what would help."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator

from core.lines import Line
from core.text.names import quoted

_SAMPLE_LINES = 120
_FEWEST_LINES = 6
_ROW_CHARS = 100  # a few long lines are judged in parts of this size
_LEAST_KEPT = 0.12  # even a screenplay that is mostly action has more speech
_COLUMN = "If another column holds the words, name it with --text-column"
_PLAIN = "save it as plain text, CSV or JSON"
_LABEL = re.compile(r"[-*\[<(]{0,2}[^\W\d][\w.'’ -]{0,30}?(?:[\]>)*]{0,2} ?[:：]|[\]>]| [-–—|])\s")
# What a line may hold, the share of lines that is suspicious, and what would help.
_SIGNS = (
    ("garbled letters", re.compile(r"[ÃÂ][\x80-\xbf]|â€|Ð[\x80-\xbf]|\ufffd"), 0.1, "save it again as UTF-8"),
    (
        "markup or code",
        re.compile(r"</\w+>|<\w+ \w+=|\{\{|\[\[|\\\w+\{|&\w+;|[\"']\w+[\"'] ?: |\w ?= ?[\"'\[{]|[{};]$"),
        0.3,
        _PLAIN,
    ),
    ("separators between cells", re.compile(r"[|;^~].*[|;^~].*[|;^~]|\S,\S.*\S,\S|\" \""), 0.6, "try --format csv"),
    ("times", re.compile(r"\d:\d\d\b"), 0.5, "try --format subtitles or --format chat"),
    (
        "ids or numbers",
        re.compile(r"^\W?[A-Za-z]{0,3}\d+\b|\b(?=[a-f]*\d)[\da-f]{12,}\b"),
        0.6,
        _PLAIN + ", without them",
    ),
    ("words run together", re.compile(r"[a-z]{22}"), 0.3, "copy its text from another program and send that"),
)


def doubt_about(lines: list[Line], *, is_table: bool, script_size: int) -> str | None:
    """Return a sentence to follow the file's name, or None if the lines look like speech or prose.

    `script_size` is the length of the file's text if that was read as a script, and otherwise 0.
    """
    if script_size > 5000 and (kept := sum(len(line.text) for line in lines) / script_size) < _LEAST_KEPT:
        return f"may be misread: only {kept:.0%} of it looked like speech. If it is no script, add --format book."
    sample = lines[:: len(lines) // _SAMPLE_LINES + 1]
    if any(line.author for line in sample):  # a chat's lines are never shown
        return None
    if len(sample) < _FEWEST_LINES:
        sample = [Line(part, line.speaker) for line in sample for part in textwrap.wrap(line.text, _ROW_CHARS)]
    if len(sample) < _FEWEST_LINES:
        return None
    for seen, remedy in _doubts(sample, is_table, is_whole=len(lines) <= _SAMPLE_LINES):
        return f"may be misread: {seen}. {remedy[0].upper()}{remedy[1:]}."
    return None


def _is_plain_word(word: str) -> bool:
    return word.rstrip(",").replace("'", "").isalpha() and (len(word) < 2 or not word.isupper())


def _doubts(sample: list[Line], is_table: bool, is_whole: bool) -> Iterator[tuple[str, str]]:
    texts = [line.text for line in sample]
    speakers = Counter(line.speaker for line in sample if line.speaker)
    labels = Counter(match[0] for line in sample if not line.speaker and (match := _LABEL.match(line.text)))
    if sum(count for count in labels.values() if count > 1) >= 0.3 * len(sample):
        seen = f"many lines begin with a label, such as {quoted(labels.most_common(1)[0][0])}"
        yield seen, "if those are speakers, write each as `Name: words` and add --format transcript"
    for what, pattern, share, remedy in _SIGNS:
        found = [text for text in texts if pattern.search(text, 0, 300)]
        if len(found) >= share * len(texts):
            yield f"many lines hold {what}, such as {quoted(found[0])}", _COLUMN if is_table and share > 0.1 else remedy
    opening, count = Counter(text.split(" ", 1)[0] for text in texts).most_common(1)[0]
    if count >= 0.8 * len(texts) and len(set(texts)) > _FEWEST_LINES and not _is_plain_word(opening):
        yield f"most lines begin with {quoted(opening)}", _COLUMN if is_table else "remove it, or name a --format"
    if is_table and len(texts) > 20 and len(set(texts)) < len(texts) / 5 and sum(map(len, texts)) < 20 * len(texts):
        yield f"its lines are a few short values, such as {quoted(texts[0])}", _COLUMN
    if len(speakers) > 20 and len(speakers) > 0.9 * speakers.total() and is_whole:
        remedy = "choose with --speaker-column, which may be none" if is_table else "if it has none, add --format prose"
        yield f"nearly every line has a speaker of its own, such as {quoted(next(iter(speakers)))}", remedy
