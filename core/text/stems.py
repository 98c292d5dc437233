"""Finds a word's inflections, with the Snowball stemmer of whichever language a text is in."""

from collections.abc import Iterable, Mapping

import Stemmer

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
_FEWEST = 0.04  # the least share of a text that a language's common words must make up


def scores(uses: Mapping[str, int]) -> dict[str, int]:
    """Return how often a text uses each language's common words, given its count of each word in lower case."""
    return {name: sum(uses.get(word, 0) for word in common.split()) for name, common in _LANGUAGES.items()}


def language_of(uses: Mapping[str, int], total: int) -> str | None:
    """Return the language of a text of `total` words, or None if it has no stemmer."""
    best, score = max(scores(uses).items(), key=lambda pair: pair[1])
    return best if score > _FEWEST * total else None


def stems(words: Iterable[str], language: str) -> list[str]:
    """Return the stems of words in lower case. A stemmer is made each time, since threads cannot share one."""
    return list(Stemmer.Stemmer(language, maxCacheSize=0).stemWords(words))
