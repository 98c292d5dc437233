"""Drops the stage directions and headings that a script or a table files under a label, as if someone said them."""

import re
from collections import defaultdict

from core.lines import Line
from core.readers.dialogue.names import is_personal
from core.readers.reading import Reading
from core.text.sentences import is_finished

_STAGE_WORDS = (
    "scenes?|setting|stage|actions?|directions?|description|descriptive|notes?|location|place|cut|transition|caption"
    "|exterior|interior|int|ext|sfx|sound|effects?|fx|music|title|card|heading|shot|camera|visual|on-?screen|text|change"
    "|pause|beat|silence|curtain|blackout|lights|pausa|silencio|telón|rideau|vorhang|stille|didascalie|regieanweisung"
    "|пауза|занавес|молчание|ремарка|ト書き|场景"
)
_STAGE_LABEL = re.compile(rf"(?i)\W*+(?:(?:{_STAGE_WORDS})(?:[\W_]++|$))++\d*")
_NARRATOR = re.compile(r"(?i)narr|voice|v\.o|announc|report|anchor|news|chorus|erzähl|рассказ|автор")
_SUBJECT = re.compile(r"(\S++) [a-zà-ÿа-я]{3}")
_SAMPLE_LINES = 40
_FEWEST_LINES = 3


def without_false_speakers(lines: list[Line], reading: Reading) -> list[Line]:
    samples: dict[str, list[str]] = defaultdict(list)
    for line in lines:
        if line.speaker and line.author is None and len(own := samples[line.speaker]) < _SAMPLE_LINES:
            own.append(line.text)
    if len(samples) < 2:
        return lines
    some = [line.text for line in lines[:: len(lines) // 200 + 1]]
    is_talk = sum(map(_is_spoken, some)) >= 0.4 * len(some)  # not so in a language that `is_personal` lacks
    has_small_letters = sum(not text.isupper() for text in some) > len(some) / 2
    cast = {word for name, texts in samples.items() if len(texts) > 1 for word in name.casefold().split()[:1]} - {
        "the",
        "a",
    }
    false = {
        name
        for name, texts in samples.items()
        if _is_stage_label(name, texts)
        or (is_talk and _are_directions(name, texts, cast))
        or (has_small_letters and _are_headings(texts))
    }
    if not false or len(false) == len(samples):
        return lines
    kept = [line for line in lines if line.speaker not in false]
    reading.skipped["stage directions"] += len(lines) - len(kept)
    return kept


def _is_spoken(text: str) -> bool:
    return "!" in text or is_personal(text)


def _is_stage_label(name: str, texts: list[str]) -> bool:
    return bool(_STAGE_LABEL.fullmatch(name)) and sum(map(_is_spoken, texts)) <= len(texts) / 4


def _are_directions(name: str, texts: list[str], cast: set[str]) -> bool:
    """Whether the lines are all in the third person, and many tell what one of the cast does."""
    if len(texts) < _FEWEST_LINES or any(map(_is_spoken, texts[:_FEWEST_LINES])) or _NARRATOR.search(name):
        return False
    about_cast = sum(bool(match and match[1].casefold() in cast) for match in map(_SUBJECT.match, texts))
    return sum(map(_is_spoken, texts)) <= len(texts) / 10 and about_cast >= max(2, len(texts) / 4)


def _are_headings(texts: list[str]) -> bool:
    return len(set(texts)) >= _FEWEST_LINES and all(
        text.isupper() and not is_finished(text) and not _is_spoken(text) for text in texts
    )
