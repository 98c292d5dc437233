"""Suggests words from the corpus that are spelled like an unknown word."""

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.index.suffix_index import SuffixIndex
from core.text.tokens import words_of
from core.tools.words import commonest, written

_MOST_WORDS = 100_000
_LONGEST = 40  # characters
_SUGGESTIONS = 3


class Speller:
    def __init__(self, model: SuffixIndex) -> None:
        numbers = commonest(model, _MOST_WORDS)
        spelled = written(model, numbers)
        lengths = np.fromiter(map(len, folded := words_of(spelled)), int, len(spelled))
        order = np.argsort(lengths, kind="stable").tolist()
        # Sorted by length, so that a search covers only words of nearly the same length.
        self._written, self._folded = [spelled[at] for at in order], [folded[at] for at in order]
        self._ranks = np.array(order)
        self._starts = np.searchsorted(lengths[order], np.arange(_LONGEST + 4)).tolist()
        self.nbytes = 150 * len(order)

    def near(self, word: str) -> list[str]:
        """Return the words at the smallest edit distance, commonest first. The caller must apply the `Censor`."""
        typed = words_of([word.strip()])[0]
        if not 1 < len(typed) <= _LONGEST:  # any single character is one edit from any other
            return []
        for slips in (1, 2) if len(typed) > 4 else (1,):
            low, high = self._starts[len(typed) - slips], self._starts[len(typed) + slips + 1]
            found = process.extract(typed, self._folded[low:high], scorer=OSA.distance, score_cutoff=slips, limit=None)
            if places := [low + at for _, distance, at in found if distance]:
                return [self._written[at] for at in sorted(places, key=self._ranks.__getitem__)[:_SUGGESTIONS]]
        return []
