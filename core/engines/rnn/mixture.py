"""Evaluates and weights the mixture of three predictors: the network, the corpus's n-gram and the speaker's."""

from functools import cached_property

import numpy as np
import torch

from core.engines.hardware import Hardware
from core.engines.rnn.lexicon import Lexicon
from core.engines.rnn.network import Network
from core.index.held_out import ANYONE, Text
from core.index.smoothing import KneserNey, length_for
from core.index.suffix_index import SuffixIndex

_WINDOW = 64
_COLUMN = 1000  # tokens per batch column; long, because each starts from a blank state, which scores a little worse


def n_gram(model: SuffixIndex, speaker: int = ANYONE) -> KneserNey:
    return KneserNey(model, length_for(model.size), None if speaker == ANYONE else speaker - 1)


class Validation:
    """Held-out text, and how well the predictors do on it."""

    def __init__(self, learned: SuffixIndex, text: Text, lexicon: Lexicon) -> None:
        self.learned, self.text, self.lexicon = learned, text, lexicon

    @cached_property
    def by_n_grams(self) -> np.ndarray:
        """(2, words) probabilities, by the corpus's n-gram and by each word's speaker's."""
        by_corpus = n_gram(self.learned).probabilities(self.text.words)
        by_speaker = by_corpus.copy()
        for speaker in np.unique(self.text.speakers[self.text.speakers != ANYONE]).tolist():
            low, high = self.learned.rows_of(speaker - 1)
            if high > low:
                theirs = self.text.speakers == speaker
                by_speaker[theirs] = n_gram(self.learned, speaker).probabilities(
                    np.append(self.text.words[:-1][theirs], 0)
                )
        return np.stack((by_corpus, by_speaker))

    @torch.inference_mode()
    def by_network(self, network: Network, hardware: Hardware) -> np.ndarray:
        size, symbols = len(self.text), self.lexicon.symbol_of[self.text.words]
        columns = min(32, -(-size // _COLUMN))

        def folded(values: np.ndarray) -> torch.Tensor:  # (time, columns)
            return torch.from_numpy(np.pad(values, (0, -size % columns)).reshape(columns, -1).T.copy()).to(
                hardware.device
            )

        state, scores = network.blank_state(columns, hardware.dtype), []
        inputs = (folded(part).split(_WINDOW) for part in (symbols[:-1], self.text.speakers, symbols[1:]))
        for before, speakers, after in zip(*inputs, strict=True):
            vectors, state = network(before, speakers, state)
            scores.append(network.logits(vectors).log_softmax(-1).gather(-1, after[..., None])[..., 0])
        by_symbol = np.exp(torch.cat(scores).T.flatten()[:size].cpu().numpy().astype(np.float64))
        return np.asarray(by_symbol * self.lexicon.share[self.text.words[1:]])


def fit_weights(probabilities: np.ndarray) -> np.ndarray:
    """Fit mixture weights to (predictors, words) probabilities, by expectation-maximisation."""
    weights = np.full(len(probabilities), 1 / len(probabilities))
    for _ in range(50):
        weights = weights * (probabilities / (weights @ probabilities)).mean(1)
    return weights


def perplexity(probabilities: np.ndarray) -> float:
    return float(np.exp(-np.log(probabilities).mean()))
