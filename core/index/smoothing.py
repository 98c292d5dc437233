"""Interpolated Kneser-Ney probabilities, with Chen and Goodman's three discounts, read off the suffix index."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.index.numbering import BOUNDARY
from core.index.suffix_index import SuffixIndex

Ids = NDArray[np.int64]
Floats = NDArray[np.float64]
_ABSENT = -1
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # for a corpus too small to estimate them from


class _Level(NamedTuple):
    """The n-grams of one length. An n-gram's id is its place in `keys`."""

    keys: Ids  # (n-grams,) the id of its context in the level below * vocabulary + its last word; sorted
    share: Floats  # (n-grams + 1,) of its context's probability; the last, 0, is for an absent n-gram
    rest: Floats  # (contexts + 1,) what is left to the level below; the last, 1, is for an absent context


def length_for(tokens: int) -> int:
    """Return the n-gram order for a corpus of this size. A large text's 5-grams would take gigabytes."""
    return 5 if tokens < 4_000_000 else 3


class KneserNey:
    """Probabilities of words (see `Index.word_of`). BOUNDARY begins a line in a context, and ends one otherwise."""

    def __init__(self, model: SuffixIndex, length: int = 5, speaker: int | None = None) -> None:
        self.vocabulary = size = len(model.index.first_row) - 1
        text, rows = model.index.word_of.take(model.index.tokens), model.index.rows[slice(*model.rows_of(speaker))]
        ids, id_at = np.zeros(len(rows), np.int64), np.empty(len(text), np.int32)  # by row, and by position
        keys: list[Ids] = []
        counts: list[Ids] = []
        for offset in range(length):
            last = text[offset:].take(rows)
            key = ids * size + last  # already in order, because the rows are
            firsts = np.flatnonzero(np.append(True, key[1:] != key[:-1])[: len(key)])
            if offset:
                # Below the top, an n-gram counts the different words seen before it. At a line's start there
                # are none, and it keeps its plain count.
                suffixes = keys[0].searchsorted(last[firsts]) if offset == 1 else id_at.take(rows[firsts] + 1)
                before = np.bincount(suffixes, minlength=len(keys[-1]))
                counts[-1] = np.where(before > 0, before, counts[-1])
            keys.append(key[firsts])
            counts.append(np.diff(firsts, append=len(key)))
            ids = np.arange(len(firsts)).repeat(counts[-1])
            if 0 < offset < length - 1:
                id_at[rows], inside = ids, last != BOUNDARY  # no n-gram goes on past the end of its line
                rows, ids = rows[inside], ids[inside]
        contexts = [1, *map(len, keys)]
        self._levels = [self._level(*level) for level in zip(keys, counts, contexts, strict=False)]

    def probabilities(self, words: Sequence[int] | Ids) -> Floats:
        """Return the probability of each word after the first, given those before it."""
        return self.after(self.contexts(words)[:, :-1], np.asarray(words[1:], np.int64))

    def contexts(self, words: Sequence[int] | Ids) -> Ids:
        """Return (levels, words) ids of the context that ends at each word of a text."""
        text = np.asarray(words, np.int64)
        contexts = [np.zeros(len(text), np.int64)]
        for number, level in enumerate(self._levels[:-1]):
            before = np.concatenate(([_ABSENT if number else 0], contexts[-1][:-1]))
            contexts.append(self._find(level, before, text))
        return np.stack(contexts)

    def advance(self, contexts: Ids, words: Ids) -> Ids:
        """Advance the contexts of several lines by one word each."""
        longer = [
            self._find(level, context, words) for level, context in zip(self._levels[:-1], contexts, strict=False)
        ]
        return np.stack([contexts[0], *longer])

    def after(self, contexts: Ids, words: Ids) -> Floats:
        """Return each word's probability after its context. The shapes, levels aside, broadcast."""
        probability: Floats = np.array(1 / self.vocabulary)
        for level, context in zip(self._levels, contexts, strict=True):
            probability = level.share[self._find(level, context, words)] + level.rest[context] * probability
        return probability

    def draw(self, contexts: Ids, random: np.random.Generator) -> Ids:
        """Sample a word after each context."""
        words = random.integers(self.vocabulary, size=contexts.shape[1:])
        for level, reach, context in zip(self._levels, self._reaches, contexts, strict=True):
            point = random.random(context.shape)
            here = point < 1 - level.rest[context]  # otherwise keep the draw from the level below
            first = np.searchsorted(level.keys, context[here] * self.vocabulary)
            drawn = np.searchsorted(reach, reach[first] + point[here], "right") - 1
            words[here] = level.keys[drawn.clip(max=len(level.keys) - 1)] % self.vocabulary
        return words

    @cached_property
    def _reaches(self) -> list[Floats]:
        return [np.cumsum(level.share) - level.share for level in self._levels]

    def _find(self, level: _Level, contexts: Ids, words: Ids) -> Ids:
        key = contexts * self.vocabulary + words
        if not len(level.keys):
            return np.full(key.shape, _ABSENT)
        place = level.keys.searchsorted(key)
        return np.where((level.keys.take(place, mode="clip") == key) & (words >= 0), place, _ABSENT)

    def _level(self, keys: Ids, counts: Ids, contexts: int) -> _Level:
        context = keys // self.vocabulary
        discount = np.array([0, *discounts(np.bincount(counts, minlength=5)[1:5].tolist())])[np.minimum(counts, 3)]
        total = np.bincount(context, counts, contexts + 1)
        rest = np.divide(np.bincount(context, discount, contexts + 1), total, np.ones(contexts + 1), where=total > 0)
        return _Level(keys, np.append((counts - discount) / total[context], 0), rest)


def discounts(seen: Sequence[int]) -> Sequence[float]:
    """Return the discounts for counts of 1, 2, and 3 or more. `seen` has how many n-grams occur 1, 2, 3 and 4 times."""
    if not all(seen):
        return _FALLBACK_DISCOUNTS
    base = seen[0] / (seen[0] + 2 * seen[1])
    estimates = [count - (count + 1) * base * seen[count] / seen[count - 1] for count in (1, 2, 3)]
    return estimates if min(estimates) > 0 else _FALLBACK_DISCOUNTS
