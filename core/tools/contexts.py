"""The company that a word keeps, read off the suffix index when it is wanted."""

from collections.abc import Sequence

import numpy as np

from core.index.smoothing import Ids
from core.index.suffix_index import SuffixIndex

_MOST_USES = 20_000


def uses(model: SuffixIndex, word: int, most: int = _MOST_USES) -> Ids:
    """Where the word stands in the corpus; an even sample, if it is common."""
    low, high = model.index.first_row[word : word + 2].tolist()
    return model.index.rows[low : high : max(1, -((low - high) // most))].astype(np.int64)


def words_at(model: SuffixIndex, positions: Ids) -> Ids:
    return model.index.word_of.take(model.index.tokens[: model.size].take(positions, mode="wrap")).astype(np.int64)


def fillers(model: SuffixIndex, words: Ids, at: int, offsets: Sequence[int]) -> Ids:
    """The words that the corpus has in place of `words[at]`, with the same neighbours at these offsets. One a use."""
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
