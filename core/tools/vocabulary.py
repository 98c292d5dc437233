"""The words that get vectors, grouped into families of inflections: king, kings and king's are one family."""

import numpy as np

from core.index.suffix_index import SuffixIndex
from core.text.tokens import words_of
from core.tools.families import families_of
from core.tools.words import commonest, stop_words, written

NO_FAMILY = -1
_MOST_WORDS = 40_000


class Vocabulary:
    def __init__(self, model: SuffixIndex) -> None:
        counts = model.word_counts()
        self.words = commonest(model, _MOST_WORDS, emoji=True)  # their numbers in the model
        self.written = written(model, self.words)
        self.counts = counts[self.words].astype(np.int64)
        self.stop_words = stop_words(self.written, self.counts)
        self.families = families_of(words_of(self.written), self.counts, alone=self.stop_words)
        self.family_of = np.full(len(counts), NO_FAMILY, np.int32)  # by word number
        self.family_of[self.words] = self.families
        self.uses = np.bincount(self.families, self.counts)  # (families,), like `stop`
        self.stop = np.bincount(self.families, self.stop_words) > 0
        self.nbytes = 100 * len(self.words) + self.family_of.nbytes
