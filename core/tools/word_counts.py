"""Counts a voice's words, and finds its most distinctive ones."""

import numpy as np
from scipy.special import rel_entr

from core.index.jit import Longs
from core.index.numbering import BOUNDARY
from core.index.suffix_index import SuffixIndex
from core.tools.vocabulary import Vocabulary
from core.tools.words import commonest, uses_by, written

_PARTS = 20  # slices of a text, which are compared when there is no speaker
_MOST_TOKENS = 2_000_000  # the most tokens read to compare the slices
_SIGNATURES = 30  # more than are ever shown, since the `Censor` may drop some
_LEAST_SCORE = 2  # nats by which a word's uses must beat chance


class VoiceWords:
    def __init__(self, model: SuffixIndex, speaker: int | None, vocabulary: Vocabulary) -> None:
        uses = uses_by(model, speaker)
        of_words = uses[commonest(model)]
        self.tokens = int(uses.sum() - uses[BOUNDARY])
        self.types, self.once = int((of_words > 0).sum()), int((of_words == 1).sum())
        own = uses[vocabulary.words]
        if speaker is None:
            scores = _burstiness(model, vocabulary)
        else:
            scores = _log_likelihood_ratio(own, vocabulary.counts, own.sum() / max(1, int(vocabulary.counts.sum())))
        best = np.flatnonzero((scores > _LEAST_SCORE) & ~vocabulary.stop_words & (own > 1))
        best = best[np.argsort(-scores[best], kind="stable")]
        firsts = np.sort(np.unique(vocabulary.families[best], return_index=True)[1])[:_SIGNATURES]
        self.signature = [vocabulary.written[at] for at in best[firsts]]
        self.nbytes = 100 * (1 + len(self.signature))


class WordUses:
    """How often a voice uses each word, by its folded spelling, so that two corpora can be compared."""

    def __init__(self, model: SuffixIndex, speaker: int | None) -> None:
        uses, self.model = uses_by(model, speaker), model
        numbers = commonest(model)
        self.numbers = numbers[uses[numbers] > 0]
        self.uses, self.nbytes = uses[self.numbers], 150 * len(self.numbers)
        self.place = {word: at for at, word in enumerate(map(model.words().__getitem__, self.numbers.tolist()))}

    def against(self, other: "WordUses") -> tuple[list[str], int]:
        """Return the words that this voice uses far more than another, and how many words they share."""
        places = np.fromiter((other.place.get(word, -1) for word in self.place), np.int64, len(self.place))
        theirs, total = np.append(other.uses, 0)[places], int(self.uses.sum())
        scores = _log_likelihood_ratio(self.uses, self.uses + theirs, total / max(1, total + int(other.uses.sum())))
        best = np.flatnonzero((scores > _LEAST_SCORE) & (self.uses > 1))
        best = best[np.argsort(-scores[best], kind="stable")][:_SIGNATURES]
        return written(self.model, self.numbers[best]), int(np.count_nonzero(theirs))


def _log_likelihood_ratio(own: Longs, everyone: Longs, share: float) -> np.ndarray:
    """Return the log-likelihood ratio of a `share` of the text having `own` of each word's uses.

    It is 0 unless the word's rate there is more than twice its rate in the rest.
    """
    ratio = rel_entr(own, everyone * share) + rel_entr(everyone - own, everyone * (1 - share))
    return np.where(own * (1 - share) > 2 * (everyone - own) * share, ratio, 0)


def _burstiness(model: SuffixIndex, vocabulary: Vocabulary) -> np.ndarray:
    """Score each word by its burstiness: topic words come in bursts, while general words are spread evenly."""
    index, step = model.index, 1 + model.size // _MOST_TOKENS
    parts = np.array_split(index.word_of[index.tokens[: model.size : step]], _PARTS)
    seen = np.stack([np.bincount(part, minlength=len(vocabulary.family_of))[vocabulary.words] for part in parts])
    return np.asarray(
        _log_likelihood_ratio(seen, seen.sum(0), 1 / _PARTS).sum(0) - _PARTS / 2
    )  # chance alone gives up to _PARTS / 2
