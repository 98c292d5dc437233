"""Groups a word's inflections, with the stemmer of whichever language the corpus is in."""

from collections.abc import Sequence

import numpy as np
import Stemmer

from core.index.jit import Longs

# Snowball's name for a language, and some of its commonest words.
_LANGUAGES = {
    "arabic": "في من على أن إلى",
    "catalan": "de que la i el amb els",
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
    "portuguese": "de que o e não do um",
    "romanian": "de și în să nu cu",
    "russian": "и в не на что я",
    "spanish": "de que la y el no en",
    "swedish": "och i det att är av jag",
    "turkish": "bir ve bu için çok ne",
}
_FEWEST = 0.04  # the least share of a corpus that a language's common words must make up


def language_of(words: Sequence[str], counts: Longs) -> str | None:
    """Return the corpus's language, or None if it has no stemmer. `words` are in lower case, commonest first."""
    uses = dict(zip(words[:500], counts.tolist(), strict=False))
    scores = {name: sum(uses.get(word, 0) for word in common.split()) for name, common in _LANGUAGES.items()}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > _FEWEST * counts.sum() else None


def families_of(words: Sequence[str], counts: Longs, alone: np.ndarray) -> Longs:
    """Return each word's family number, from 0. Words marked `alone` are not grouped, or "willing" would be "will"."""
    language = language_of(words, counts)
    stems = Stemmer.Stemmer(language, maxCacheSize=0).stemWords(words) if language else words
    keys = (f" {word}" if apart else stem for word, stem, apart in zip(words, stems, alone.tolist(), strict=True))
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
