"""How well a word fits its place, by whichever models a voice has."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from core.index.smoothing import Floats, Ids
from core.tools.grammar import Grammar
from core.tools.passage import Passage

_CLASSES = 0.35  # their weight beside the words' n-grams


class Predictor(Protocol):
    def __call__(self, before: Ids, after: Ids, /) -> Floats:
        """The probability of each word of `after` (places, options, words), following `before` (places, words)."""


class Window(NamedTuple):
    """How many words on each side have a say."""

    left: int = 16
    right: int = 4


@dataclass(frozen=True)
class Scorer:
    grammar: Grammar
    parts: Sequence[tuple[float, Predictor]]  # with their weights
    rough: "Scorer | None" = None  # if this one is slow, a quicker one to choose what it should see

    def joined(self, weight: float, slow: Predictor) -> "Scorer":
        """With one more predictor, which has this share of the say."""
        return Scorer(self.grammar, [*((own * (1 - weight), part) for own, part in self.parts), (weight, slow)], self)

    def next(self, before: Ids, options: Ids) -> Floats:
        """The probability that each option comes after these words."""
        context = np.append(np.zeros(Window().left, np.int64), before)[None, -Window().left :]
        return self._mixed(context, options[None, :, None])[0, :, 0]

    def fit(self, passage: Passage, starts: Ids, ends: Ids, options: Ids, window: Window) -> Floats:
        """(places, options) the log probability of the line, with each option in place of a start up to its end."""
        following, inside = passage.following(ends, window.right)
        after = np.concatenate((options[..., None], np.repeat(following[:, None], options.shape[1], axis=1)), axis=2)
        # A word that no n-gram holds marks where the window begins.
        before = np.column_stack((np.full(len(starts), -1), passage.before(starts, window.left)))
        scores = np.log(self._mixed(before, after))
        return np.asarray(scores[..., 0] + (scores[..., 1:] * inside[:, None]).sum(2))

    def _mixed(self, before: Ids, after: Ids) -> Floats:
        return np.asarray(sum(weight * predictor(before, after) for weight, predictor in self.parts))


def mixed(grammar: Grammar, n_grams: Sequence[Predictor]) -> Scorer:
    """`n_grams` are the corpus's and perhaps a speaker's, which weigh the same."""
    return Scorer(grammar, [(_CLASSES, grammar), *(((1 - _CLASSES) / len(n_grams), one) for one in n_grams)])
