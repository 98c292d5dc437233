"""Groups a word's inflections, with the stemmer of whichever language the corpus is in."""

from collections.abc import Sequence

import numpy as np

from core.index.jit import Longs
from core.text.stems import language_of, stems


def families_of(words: Sequence[str], counts: Longs, alone: np.ndarray) -> Longs:
    """Return each word's family number, from 0. Words marked `alone` are not grouped, or "willing" would be "will"."""
    language = language_of(dict(zip(words[:500], counts.tolist(), strict=False)), int(counts.sum()))
    stemmed = stems(words, language) if language else words
    keys = (f" {word}" if apart else stem for word, stem, apart in zip(words, stemmed, alone.tolist(), strict=True))
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
