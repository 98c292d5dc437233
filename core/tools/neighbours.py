"""The words nearest to a word, among those that a voice uses."""

import numpy as np

from core.index.numbering import UNKNOWN
from core.index.suffix_index import SuffixIndex
from core.tools.vectors import Vectors
from core.tools.vocabulary import NO_FAMILY, Vocabulary
from core.tools.words import uses_by

_CANDIDATES = 60  # more than are ever shown, since a censor may drop some
_STOP_TRUST = 0.5

Found = list[tuple[str, int]]  # words, with their families


class Neighbourhood:
    def __init__(self, model: SuffixIndex, speaker: int | None, vocabulary: Vocabulary) -> None:
        self._model, self.vocabulary = model, vocabulary
        own = uses_by(model, speaker)[vocabulary.words]
        order = np.argsort(-own, kind="stable")
        # A family goes by the member that this voice uses most.
        self._faces = order[np.unique(vocabulary.families[order], return_index=True)[1]]
        # A rare word's vector is mostly chance, so it must be nearer to count as much.
        self._trust = ((own[self._faces] > 0) * vocabulary.uses / (vocabulary.uses + 1)).astype(np.float32)
        self.nbytes = self._faces.nbytes + self._trust.nbytes

    def family_of(self, token: str) -> int:
        """An emoji is a different token with a space before it and without, and either will do."""
        known = (self._model.look_up(space + token.strip()) for space in (" ", ""))
        words = (self._model.index.word_of[number] for number in known if number != UNKNOWN)
        return max((int(self.vocabulary.family_of[word]) for word in words), default=NO_FAMILY)

    def nearest(self, families: list[int], vectors: Vectors) -> list[Found]:
        """For each family, nearest first. `vectors` is by family, and is read once for all."""
        cosines = (vectors @ vectors[families].T).T  # (families, all families)
        return [self._best(family, row * self._trust) for family, row in zip(families, cosines, strict=True)]

    def _best(self, family: int, scores: np.ndarray) -> Found:
        if not self.vocabulary.stop[family]:
            scores[self.vocabulary.stop] *= _STOP_TRUST
        scores[family] = 0
        best = np.argpartition(-scores, min(_CANDIDATES, len(scores) - 1))[:_CANDIDATES]
        best = best[scores[best] > 1e-3]
        best = best[np.argsort(-scores[best], kind="stable")]
        written = map(self.vocabulary.written.__getitem__, self._faces[best].tolist())
        return list(zip(written, best.tolist(), strict=True))
