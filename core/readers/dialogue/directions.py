"""Removes stage directions from speeches: (laughs), [aside], {door slams}."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from core.lines import Line
from core.readers.reading import Reading
from core.text.cleaning import single_spaced
from core.text.sentences import is_finished

_SQUARE = (
    r"\[[^\[\]]*+\](?!\(http)|\{[^{}]*+\}|【[^【】]*+】"
    r"|\[(?<!\x1b\[)[^\[\]]{1,200}+\Z"  # plays often leave a last direction open: "Farewell. [Exit."
    r"|!\[[^\[\]]*+\]\([^()]*+\)"  # a Markdown image
)
_ROUND = r"\((?<!\s[:;]\()(?!http)[^()]*+\)|（[^（）]*+）"  # neither a sad smiley nor a Markdown link
_SQUARE_ASIDE = re.compile(_SQUARE)
_ASIDE = re.compile(f"{_SQUARE}|{_ROUND}")
_BRACKET = re.compile(r"[()\[\]{}（）【】]")
_LEFT_OVER = re.compile(r"^(?:[,;:]|\.(?!\.))\s*")
_WORD = re.compile(r"[^\W_]")
_DEEPEST_NESTING = 3


def without_asides(
    lines: Iterable[Line], reading: Reading, *, square_only: bool = False, noun: str = "stage directions"
) -> Iterator[Line]:
    """Drop bracketed directions. Someone who nearly always speaks in brackets loses only the brackets."""
    lines = list(lines)
    in_brackets = _bracketed_speakers(lines)
    aside = _SQUARE_ASIDE if square_only else _ASIDE
    for line in lines:
        if _has_bracket(line.text):
            if line.speaker and line.speaker.casefold() in in_brackets:
                line.text, count = _unbracketed(line.text)
            else:
                line.text, count = _stripped(line.text, aside)
            if count:
                reading.skipped[noun] += count
            if not line.text:
                continue
        yield line


def without_notes(paragraph: str, reading: Reading) -> str:
    """Drop what an editor put in square or curly brackets. In prose, round ones hold the writer's words."""
    if _has_bracket(paragraph):
        paragraph, count = _stripped(paragraph, _SQUARE_ASIDE)
        if count:
            reading.skipped["bracketed notes"] += count
    return paragraph


def is_aside(text: str) -> bool:
    """Whether all the words of a passage are in brackets."""
    return _has_bracket(text) and not _stripped(text, _ASIDE)[0]


def _has_bracket(text: str) -> bool:
    return "(" in text or "[" in text or "{" in text or "（" in text or "【" in text


def _stripped(text: str, aside: re.Pattern[str]) -> tuple[str, int]:
    total = 0
    for _ in range(_DEEPEST_NESTING):
        text, count = aside.subn(" ", text)
        total += count
        if not _has_bracket(text):
            break
    if total:
        text = _LEFT_OVER.sub("", single_spaced(text)) if _WORD.search(text) else ""
    return text, total


def _unbracketed(text: str) -> tuple[str, int]:
    """Remove the brackets around a speech and count the directions dropped: "[waves] (Hello!)" gives "Hello!"."""
    text, count = _stripped(text, _SQUARE_ASIDE) if "(" in text else (text, 0)
    return single_spaced(_BRACKET.sub(" ", text)), count


def _bracketed_speakers(lines: list[Line]) -> set[str]:
    """Return the speakers whose speeches are mostly written in brackets."""
    bracketed: Counter[str] = Counter()
    sentences: Counter[str] = Counter()
    for line in lines:
        if line.speaker and is_aside(line.text):
            bracketed[line.speaker.casefold()] += 1
            sentences[line.speaker.casefold()] += is_finished(line.text.rstrip())
    # "(gasps)" twice is only directions for an extra, but "(Oh no!)" twice is speech.
    candidates = {name for name, count in bracketed.items() if count >= 5 or sentences[name] >= 2}
    if not candidates:
        return candidates
    speeches = Counter(line.speaker.casefold() for line in lines if line.speaker)
    return {name for name in candidates if bracketed[name] >= 0.6 * speeches[name]}
