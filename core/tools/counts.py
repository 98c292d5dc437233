"""N-gram counts in one voice's lines, and the two smoothings that can be checked by hand."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from core.index.numbering import BOUNDARY, UNKNOWN
from core.index.smoothing import Floats, Ids
from core.index.suffix_index import SuffixIndex
from core.text.tokens import words_of
from core.tools.words import uses_by


def word_numbers(model: SuffixIndex, tokens: list[str]) -> list[int]:
    """Return each token's word, or UNKNOWN. A mark is also found if the corpus only ever spaces it the other way."""
    found = (
        token if (token := model.find_word(word)) != UNKNOWN else model.find_word(_respaced(word))
        for word in words_of(tokens)
    )
    return [UNKNOWN if one == UNKNOWN else int(model.index.word_of[one]) for one in found]


def _respaced(word: str) -> str:
    return word[1:] if word.startswith(" ") else f" {word}"


def context_in(before: Sequence[int], order: int) -> list[int]:
    """Return the last `order` of some words that begin with a BOUNDARY, but none from an earlier line."""
    context = list(before[max(0, len(before) - order) :])
    starts = [at for at, word in enumerate(context) if word == BOUNDARY]
    return context[starts[-1] :] if starts else context


class Counts:
    """BOUNDARY is a line's start at the head of an n-gram, and its end at the tail."""

    def __init__(self, model: SuffixIndex, speaker: int | None) -> None:
        self._index, self._rows = model.index, model.rows_of(speaker)
        self.uses = uses_by(model, speaker)  # (words,)
        self.tokens = int(self.uses.sum() - self.uses[BOUNDARY])
        self.vocabulary = int(np.count_nonzero(self.uses))  # V: the types, and the end
        self.nbytes = self.uses.nbytes

    def positions(self, words: Sequence[int]) -> Ids:
        """Return where an n-gram begins, for n up to `rows.DEPTH`. With no words, that is everywhere."""
        return self._index.rows[slice(*self._find(words))].astype(np.int64)

    def count(self, words: Sequence[int]) -> int:
        low, high = self._find(words)
        return high - low

    def probability(self, context: Sequence[int], word: int, added: int) -> float:
        """Return P(word | context), with `added` to each count. With nothing added, an unseen context gives 0."""
        total = self.count(context) + added * self.vocabulary
        return (self.count([*context, word]) + added) / total if total else 0

    def distribution(self, context: Sequence[int], added: int) -> Floats:
        """Return the `probability` of every word that the voice uses, and 0 for the others."""
        index, counts = self._index, self.uses
        if context:
            following = index.word_of[index.tokens[self.positions(context) + len(context)]]
            counts = np.bincount(following, minlength=len(counts))
        counts = counts + added * (self.uses > 0)
        return np.asarray(counts / max(1, int(counts.sum())))

    def _find(self, words: Sequence[int]) -> tuple[int, int]:
        rows, tokens, word_of = self._index.rows.data, self._index.tokens.data, self._index.word_of.data
        low, high = self._rows
        for offset, word in enumerate(words):

            def word_after(position: int, offset: int = offset) -> int:
                return word_of[tokens[position + offset]]

            low = bisect_left(rows, word, low, high, key=word_after)
            high = bisect_right(rows, word, low, high, key=word_after)
        return low, high
