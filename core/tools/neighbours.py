"""Finds the words most similar to a word, among those that a voice uses."""

import numpy as np

from core.index.numbering import UNKNOWN
from core.index.suffix_index import SuffixIndex
from core.tools.vectors import Vectors
from core.tools.vocabulary import NO_FAMILY, Vocabulary
from core.tools.words import uses_by

_CANDIDATES = 60  # more than are ever shown, since the `Censor` may drop some
_STOP_WORD_WEIGHT = 0.5

Found = list[tuple[str, int]]  # words, with their families


class Neighbourhood:
    def __init__(self, model: SuffixIndex, speaker: int | None, vocabulary: Vocabulary) -> None:
        self._model, self.vocabulary = model, vocabulary
        own = uses_by(model, speaker)[vocabulary.words]
        order = np.argsort(-own, kind="stable")
        # A family is shown as the word in it that this voice uses most.
        self._shown_words = order[np.unique(vocabulary.families[order], return_index=True)[1]]
        # A rare word's vector is noisy, so its similarity is discounted.
        self._weights = ((own[self._shown_words] > 0) * vocabulary.uses / (vocabulary.uses + 1)).astype(np.float32)
        self.nbytes = self._shown_words.nbytes + self._weights.nbytes

    def family_of(self, token: str) -> int:
        """Return a token's family, or NO_FAMILY. An emoji's token may have a leading space or not, so try both."""
        known = (self._model.look_up(space + token.strip()) for space in (" ", ""))
        numbers = [number for number in known if number != UNKNOWN] or self._model.inflections(token)[:1]
        words = (self._model.index.word_of[number] for number in numbers)
        return max((int(self.vocabulary.family_of[word]) for word in words), default=NO_FAMILY)

    def nearest(self, families: list[int], vectors: Vectors) -> list[Found]:
        """Return each family's neighbours, nearest first. `vectors` has a row per family, and is read once for all."""
        cosines = (vectors @ vectors[families].T).T  # (families, all families)
        return [self._best(family, row * self._weights) for family, row in zip(families, cosines, strict=True)]

    def nearest_to_sum(self, families: list[int], signs: list[int], vectors: Vectors) -> Found:
        """Return the neighbours of a sum of vectors. Its own terms would be the nearest, and are left out."""
        total = np.array(signs, np.float32) @ vectors[families]
        return self._best(families, vectors @ total * self._weights)

    def _best(self, family: int | list[int], scores: np.ndarray) -> Found:
        if not self.vocabulary.stop[family].all():
            scores[self.vocabulary.stop] *= _STOP_WORD_WEIGHT
        scores[family] = 0
        best = np.argpartition(-scores, min(_CANDIDATES, len(scores) - 1))[:_CANDIDATES]
        best = best[scores[best] > 1e-3]
        best = best[np.argsort(-scores[best], kind="stable")]
        written = map(self.vocabulary.written.__getitem__, self._shown_words[best].tolist())
        return list(zip(written, best.tolist(), strict=True))
