"""Normalises speakers' names: `DONKEY (V.O.)`, `DONKEY (CONT'D)`, `DONKEY` and `Donkey` are all Donkey."""

import re
from collections import Counter
from collections.abc import Container

from core.lines import Line
from core.readers.dialogue.names import is_in_capitals
from core.text.names import JOINING_WORDS
from core.text.sentences import ABBREVIATIONS

_EXTENSION = re.compile(
    r"\s*[(\[（].*|(?:['’]S VOICE|\s+(?:V\.?O|O\.?[SC]|CONT['’]?D|CONT|CONTINUED|VOICE[- ]?OVER)\.?)+$",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_]+")
_NUMERAL = re.compile(r"(?!XI$)X{0,2}(?:IX|IV|V?I{0,3})")
_CODE = re.compile(r".*\d\D.*|[B-DF-HJ-NP-TV-XZ]+\d*|AI|CEO|FBI|CIA")  # R2D2, 3PO, TV
_TITLES = frozenset(title.upper() for title in ABBREVIATIONS)


def unify_speakers(lines: list[Line], keep: Container[str] = ()) -> None:
    """Give each character one spelling, in natural case. Real people and the names in `keep` stay as they are."""
    labels = Counter(line.speaker for line in lines if line.speaker and line.author is None)
    spellings: dict[str, Counter[str]] = {}
    for label, count in labels.items():
        spellings.setdefault(_key(label), Counter())[bare_name(label)] += count
    shown = {key: _best_spelling(counts) for key, counts in spellings.items()}
    names = {label: label if label in keep else shown[_key(label)] for label in labels}
    for line in lines:
        if line.speaker and line.author is None:
            line.speaker = names[line.speaker]


def bare_name(label: str) -> str:
    """Return a speaker's label without extensions such as (V.O.), (CONT'D) and [aside]."""
    return _EXTENSION.sub("", label.replace("_", " ")).strip(" :*^").removesuffix("#") or label


def _key(label: str) -> str:
    return re.sub(r"[\s.#]", "", bare_name(label)).replace("’", "'").casefold()


def _best_spelling(spellings: Counter[str]) -> str:
    ranked = [name for name, _ in spellings.most_common()]
    mixed = (name for name in ranked if not is_in_capitals(name) and not name.islower())
    return next(mixed, None) or _WORD.sub(_natural_word, ranked[0])


def _natural_word(match: re.Match[str]) -> str:
    word, before = match[0].upper(), match.string[: match.start()]
    if before and (word.lower() in JOINING_WORDS or (word == "S" and before[-1] in "'’")):
        return word.lower()
    if (before and _NUMERAL.fullmatch(word)) or (_CODE.fullmatch(word) and word not in _TITLES):
        return word
    if word.startswith("MC"):
        return "Mc" + word[2:].capitalize()
    return match[0].capitalize()
