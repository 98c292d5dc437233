"""Finds a word's inflections, with the Snowball stemmer of whichever language a text is in."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

import Stemmer

from core.text.ordinary import is_common

# Snowball's name for a language, and some of its commonest words.
_LANGUAGES = {
    "arabic": "في من على أن إلى",
    "catalan": "de que la i el amb els",
    "czech": "a se na je že to v",
    "danish": "og i det at er af jeg",
    "dutch": "de het een van en ik niet",
    "english": "the and to of you it is",
    "finnish": "ja on ei että se hän oli",
    "french": "de la le et les je est",
    "german": "und die der das ich nicht ist",
    "greek": "και το να η του δεν",
    "hindi": "के है में की और से",
    "hungarian": "az és hogy nem egy meg",
    "indonesian": "yang dan di itu tidak ini",
    "italian": "di e che il la non un",
    "norwegian": "og i det å er av jeg",
    "polish": "i w nie się na że to",
    "portuguese": "de que o e não do um",
    "romanian": "de și în să nu cu",
    "russian": "и в не на что я",
    "spanish": "de que la y el no en",
    "swedish": "och i det att är av jag",
    "turkish": "bir ve bu için çok ne",
}
COMMON_WORDS = frozenset(" ".join(_LANGUAGES.values()).split())
_WORD = re.compile(r"[^\W_]++")
_SHARED_LETTERS = 3  # at the start of a word and of each of its inflections
_ENGLISH_WORDS = 25_000
_LONGEST_ENDING = 4
_FEWEST = 0.04  # the least share of a text that a language's common words must make up


def _scores(uses: Mapping[str, int]) -> dict[str, int]:
    """Return how often a text uses each language's common words, given its count of each word in lower case."""
    return {name: sum(uses.get(word, 0) for word in common.split()) for name, common in _LANGUAGES.items()}


def language_of(uses: Mapping[str, int], total: int) -> str | None:
    """Return the language of a text of `total` words, or None if it has no stemmer."""
    best, score = max(_scores(uses).items(), key=lambda pair: pair[1])
    return best if score > _FEWEST * total else None


def stems(words: Iterable[str], language: str) -> list[str]:
    """Return the stems of words in lower case. A stemmer is made each time, since threads cannot share one."""
    return list(Stemmer.Stemmer(language, maxCacheSize=0).stemWords(words))


def inflections_in(text: str, phrases: Iterable[str]) -> Iterator[str]:
    """Yield the phrases as the text inflects them: "perros" for "perro". The language is told from the text.

    A short text may fit several languages or none. Then each is tried, unless the phrase is English.
    """
    folded = text.casefold()
    words = _WORD.findall(folded)
    uses = Counter(words)
    for phrase in phrases:
        sought = _words_of(phrase)
        if not sought or sought[0][:_SHARED_LETTERS] not in folded:
            continue
        for start, first in enumerate(words):
            found = words[start : start + len(sought)]
            if first.startswith(sought[0][:_SHARED_LETTERS]) and _are_inflections(found, sought, uses):
                yield " ".join(found)


@lru_cache(4096)
def _words_of(phrase: str) -> list[str]:
    return _WORD.findall(phrase.casefold())


def _are_inflections(found: list[str], sought: list[str], context: Counter[str]) -> bool:
    if len(found) != len(sought) or abs(len("".join(found)) - len("".join(sought))) > _LONGEST_ENDING * len(found):
        return False
    scores = _scores(context)
    most = max(scores.values())
    languages = ["english", *(language for language, score in scores.items() if score >= 0.6 * most)]
    # Each language's endings would make "cater" or "title" an inflection of some English word.
    if (most < 2 or scores["english"] == most) and all(is_common(word, _ENGLISH_WORDS) for word in sought):
        languages = ["english"]
    return any(stems(found, language) == stems(sought, language) for language in languages)
