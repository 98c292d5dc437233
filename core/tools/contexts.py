"""Looks up a word's contexts in the suffix index, on demand."""

from collections.abc import Sequence

import numpy as np

from core.index.smoothing import Ids
from core.index.suffix_index import SuffixIndex

_MOST_USES = 20_000


def uses(model: SuffixIndex, word: int, most: int = _MOST_USES) -> Ids:
    """Return the word's positions in the corpus, or an even sample of at most `most` of them."""
    low, high = model.index.first_row[word : word + 2].tolist()
    return model.index.rows[low : high : max(1, -((low - high) // most))].astype(np.int64)


def words_at(model: SuffixIndex, positions: Ids) -> Ids:
    return model.index.word_of.take(model.index.tokens[: model.size].take(positions, mode="wrap")).astype(np.int64)


def fillers(model: SuffixIndex, words: Ids, at: int, offsets: Sequence[int]) -> Ids:
    """Return the corpus's words that have the same neighbours as `words[at]` at `offsets`, once for each use."""
    if not all(0 <= at + offset < len(words) and words[at + offset] >= 0 for offset in offsets):
        return np.zeros(0, np.int64)
    first_row = model.index.first_row
    rarest, *others = sorted(
        offsets, key=lambda offset: first_row[words[at + offset] + 1] - first_row[words[at + offset]]
    )
    positions = uses(model, words[at + rarest]) - rarest
    for offset in others:
        positions = positions[words_at(model, positions + offset) == words[at + offset]]
    return words_at(model, positions)
