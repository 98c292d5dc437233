"""Splits text into sentences, in any language."""

import re
from collections.abc import Iterator

# Words whose full stop ends no sentence. The tokenizer keeps the stop with them.
ABBREVIATIONS = (
    "Mr",
    "Mrs",
    "Ms",
    "Dr",
    "Prof",
    "St",
    "Sr",
    "Jr",
    "Mme",
    "Mlle",
    "Capt",
    "Col",
    "Lt",
    "Sgt",
    "vs",
)

# Abbreviations that are followed by a name, a number or the rest of the sentence more often than by a new sentence.
_SHORT_FORMS = frozenset(word.lower() for word in ABBREVIATIONS) | {
    *("messrs", "rev", "hon", "gen", "gov", "sen", "rep", "mt", "sra", "srta", "hr", "fr", "mm"),
    *("cf", "viz", "vol", "fig", "pp", "approx", "ca", "nr", "bzw", "vgl", "ул", "им"),
}
# Abbreviations whose full stop ends a sentence only before a capital.
_TRAILING_FORMS = frozenset(("etc", "inc", "corp", "co", "ltd", "no", "jan", "feb", "aug", "sept", "oct", "nov", "dec"))

_SPACED_STOPS = ".!?…‽؟۔।॥։።။"
_UNSPACED_STOPS = "。！？．｡"
STOPS = _SPACED_STOPS + _UNSPACED_STOPS
_CLOSERS = "\"'”’»›)\\]」』）】》_*"
_END = re.compile(
    rf"[{STOPS}]"
    rf"(?:(?<=[{_UNSPACED_STOPS}])(?!(?<=\d．)\d)[{_UNSPACED_STOPS}]*+[”’」』）】》]*+\s*+"
    rf"|(?<=[\u3040-\u9fff][!?])[!?]*+[”’」』）】》]*+\s*+"
    rf"|[{_CLOSERS}“«‘]{{0,4}}+(?:\s»(?=\s))?\s++(?![.!?,;:]))"
)
_FINISHED = re.compile(rf"[{STOPS}]\s?[{_CLOSERS}“«‘]*\Z")

# Scripts that put no spaces between words: Thai, Lao, Burmese, Khmer, Chinese and Japanese.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f"


def split_sentences(text: str) -> Iterator[str]:
    """Cut one paragraph into sentences. Only white space is lost."""
    uncased = text.islower()
    start = 0
    for end in _END.finditer(text):
        if end.end() < len(text) and _ends_sentence(text, start, end, uncased):
            yield text[start : end.end()].strip()
            start = end.end()
    if last := text[start:].strip():
        yield last


def is_finished(text: str) -> bool:
    """Whether text ends as a sentence does."""
    return _FINISHED.search(text[-6:]) is not None


def _ends_sentence(text: str, start: int, end: re.Match[str], uncased: bool) -> bool:
    stop, following = end.start(), text[end.end()]
    if following.islower() and not uncased:
        return False
    if following in "とっ" and text[end.end() - 1] in "」』":  # Japanese goes on with "…, he said"
        return False
    if text[stop : stop + 2] != ". ":
        return True
    word = text[max(start, stop - 9) : stop].rstrip().rpartition(" ")[2].lstrip("\"'“‘([-")
    lower = word.lower()
    if lower in _SHORT_FORMS or (lower in _TRAILING_FORMS and not following.isupper()):
        return False
    if word.isdigit():
        return stop - start > len(word) + 1  # "1. Preheat the oven" opens with its number
    last = word.rpartition(".")[2]
    is_initial = len(last) == 1 and last.isalpha() and last.lower() != last.upper()
    return not is_initial or word == "I"
