"""Scores how well a word fits its context, by a weighted mixture of a voice's models."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from core.index.smoothing import Floats, Ids
from core.tools.grammar import Grammar
from core.tools.passage import Passage

_CLASSES = 0.35  # the weight of the word-class model, beside the word n-grams


class Predictor(Protocol):
    def __call__(self, before: Ids, after: Ids, /) -> Floats:
        """Return the probability of each word of `after` (places, options, words), given `before` (places, words)."""


class Window(NamedTuple):
    """How many words of context count on each side."""

    left: int = 16
    right: int = 4


@dataclass(frozen=True)
class Scorer:
    grammar: Grammar
    parts: Sequence[tuple[float, Predictor]]  # with their weights
    rough: "Scorer | None" = None  # if this scorer is slow, a quicker one to shortlist options for it

    def joined(self, weight: float, slow: Predictor) -> "Scorer":
        """Return a scorer with one more predictor, which gets `weight` of the mixture."""
        return Scorer(self.grammar, [*((own * (1 - weight), part) for own, part in self.parts), (weight, slow)], self)

    def next(self, before: Ids, options: Ids) -> Floats:
        """Return the probability that each option comes after these words."""
        context = np.append(np.zeros(Window().left, np.int64), before)[None, -Window().left :]
        return self._mixed(context, options[None, :, None])[0, :, 0]

    def each(self, words: Ids) -> Floats:
        """Return the probability of each of a line's words, given those before it."""
        padded = np.append(np.zeros(Window().left, np.int64), words[:-1])
        before = np.lib.stride_tricks.sliding_window_view(padded, Window().left)
        return self._mixed(before, words[:, None, None])[:, 0, 0]

    def fit(self, passage: Passage, starts: Ids, ends: Ids, options: Ids, window: Window) -> Floats:
        """Return (places, options) log probabilities of the line, with each option replacing `starts` to `ends`."""
        following, inside = passage.following(ends, window.right)
        after = np.concatenate((options[..., None], np.repeat(following[:, None], options.shape[1], axis=1)), axis=2)
        # A word that no n-gram holds marks where the window begins.
        before = np.column_stack((np.full(len(starts), -1), passage.before(starts, window.left)))
        scores = np.log(self._mixed(before, after))
        return np.asarray(scores[..., 0] + (scores[..., 1:] * inside[:, None]).sum(2))

    def _mixed(self, before: Ids, after: Ids) -> Floats:
        return np.asarray(sum(weight * predictor(before, after) for weight, predictor in self.parts))


def mixed(grammar: Grammar, n_grams: Sequence[Predictor]) -> Scorer:
    """Build a scorer from the grammar and `n_grams`: the corpus's and perhaps a speaker's, weighted equally."""
    return Scorer(grammar, [(_CLASSES, grammar), *(((1 - _CLASSES) / len(n_grams), one) for one in n_grams)])
