"""Tells ordinary words from names, codes and typos, using wordfreq's lists of words used once in a million or more."""

from collections.abc import Sequence
from functools import cache
from heapq import nlargest
from itertools import chain, islice

import regex

from core.text.tokens import UNSPACED_WORD

_MARKER_WORDS = 100  # a language is detected by this many of its commonest words
_LEAST_SHARE = 0.1  # of a text's words that must be markers; in a text of that language, about half are
_LETTERS = regex.compile(r"[\p{L}\p{M}]+(?:'[\p{L}\p{M}]+)?")


def are_ordinary(words: Sequence[str], counts: Sequence[int]) -> list[bool]:
    """Return whether each distinct word of a text is ordinary, given its count. Words are folded as by `words_of`."""
    uses = dict(nlargest(5 * _MARKER_WORDS, zip(words, counts, strict=True), key=lambda pair: pair[1]))
    known = _words("en")  # most chats mix in some English
    if others := _languages(uses, sum(counts)):
        known = known.union(*map(_words, others))
    # A Chinese or Japanese token is one character, which reveals nothing by itself, so it counts as ordinary.
    return [bool(_LETTERS.fullmatch(word) if word in known else UNSPACED_WORD.match(word)) for word in words]


def is_common(word: str, among: int) -> bool:
    """Whether a word is one of the `among` commonest in English."""
    return _commonest().get(word.casefold(), among) < among


@cache
def _commonest() -> dict[str, int]:
    return {word: rank for rank, word in enumerate(_by_frequency("en"))}


def _languages(uses: dict[str, int], total: int) -> list[str]:
    """Return up to two languages besides English that make up a good share of the text."""

    def share(markers: list[str]) -> float:
        return sum(uses.get(word, 0) for word in markers) / max(1, total)

    import wordfreq

    english = _markers("en")
    if share(english) > 4 * _LEAST_SHARE:  # the usual case, and reading every list takes half a second
        return []
    shares = {
        language: share([word for word in _markers(language) if word not in english])
        for language in sorted(wordfreq.available_languages("small"))
    }
    return [language for language in nlargest(2, shares, key=shares.__getitem__) if shares[language] > _LEAST_SHARE]


@cache
def _markers(language: str) -> list[str]:
    return list(islice(_by_frequency(language), _MARKER_WORDS))


@cache
def _words(language: str) -> frozenset[str]:
    return frozenset(_by_frequency(language))


def _by_frequency(language: str) -> chain[str]:
    import wordfreq  # only a chat needs it, and it takes a tenth of a second to load

    return chain.from_iterable(wordfreq.read_cBpack(wordfreq.available_languages("small")[language]))
