"""The network's symbols: one for each common word, and a few classes that stand for all the rare ones."""

from typing import Self

import numpy as np

from core.index.suffix_index import SuffixIndex
from core.text.tokens import LOWER, WORD

_ENDINGS = ("ing", "ed", "ly", "'s", "tion", "er", "s", "y", "e")
_MARK, _NUMBER, _NAME, _OTHER = range(len(_ENDINGS), len(_ENDINGS) + 4)
CLASSES = _OTHER + 1


class Lexicon:
    """Maps the index's words to symbols by spelling, so it stays valid when added text renumbers the index."""

    def __init__(self, common: list[str], model: SuffixIndex, counts: np.ndarray) -> None:
        """`counts` has each index word's frequency, by which a class's probability is divided among its words."""
        self.common = common
        self.size = len(common) + CLASSES
        own = {word: symbol for symbol, word in enumerate(common, CLASSES)}
        index = model.index
        ever = np.bitwise_or.reduceat(index.traits, np.flatnonzero(np.diff(index.word_of, prepend=-1))).tolist()
        symbols = [own.get(word) or _class_of(word, traits) for word, traits in zip(model.words(), ever, strict=True)]
        self.symbol_of = np.array(symbols, np.int64)  # (words,)
        weight = np.maximum(counts, 1)
        self.symbol_counts = np.bincount(self.symbol_of, weight, self.size)
        # (words,) each word's share of its symbol's probability
        self.share = weight / self.symbol_counts[self.symbol_of]
        self.frequency = weight / weight.sum()  # (words,)
        self._members = np.argsort(self.symbol_of, kind="stable")
        self._reach = np.cumsum(weight[self._members])
        self._floor = np.cumsum(self.symbol_counts) - self.symbol_counts

    @classmethod
    def choose(cls, model: SuffixIndex, counts: np.ndarray, most: int) -> Self:
        ranked, words = np.argsort(-counts, kind="stable")[:most], model.words()
        return cls([words[word] for word in ranked[counts[ranked] > 1]], model, counts)

    def draw(self, symbols: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Sample a word for each symbol."""
        points = self._floor[symbols] + random.random(symbols.shape) * self.symbol_counts[symbols]
        return np.asarray(self._members.take(np.searchsorted(self._reach, points, "right"), mode="clip"))


def _class_of(word: str, traits: int) -> int:
    if not traits & WORD:
        return _MARK
    if word[0].isdigit():
        return _NUMBER
    if not traits & LOWER:
        return _NAME
    return next((number for number, ending in enumerate(_ENDINGS) if word.endswith(ending)), _OTHER)
