"""The network's probabilities for given words, which `!predict` and `!spin` mix with the n-grams'."""

import numpy as np
import torch

from core.engines.rnn.lexicon import CLASSES
from core.engines.rnn.paths import Predictors
from core.index.smoothing import Floats, Ids

_ROWS = 256  # scored at a time; each has a logit for every symbol


@torch.inference_mode()
def by_network(by: Predictors, before: Ids, after: Ids) -> Floats:
    """Return the network's probability for each word of `after`. With `by` bound, this is a tools' `Predictor`."""
    places = max(1, _ROWS // after.shape[1])
    parts = [_by_symbol(by, before[at : at + places], after[at : at + places]) for at in range(0, len(before), places)]
    return np.asarray(
        np.concatenate(parts) * np.where(after < 0, by.lexicon.share.min(), by.lexicon.share[after.clip(min=0)])
    )


def _by_symbol(by: Predictors, before: Ids, after: Ids) -> Floats:
    network, (places, options, length) = by.network, after.shape
    context, symbols = _symbols(by, before).T, _symbols(by, after)
    vectors, state = network(context, torch.full_like(context, by.speaker), network.blank_state(places, torch.float32))
    scores = [network.logits(vectors[-1]).log_softmax(-1).gather(1, symbols[..., 0]).flatten()]
    if length > 1:  # the options of a place share the state that its context left
        rows = symbols.flatten(0, 1).T  # (length, places * options)
        vectors, _ = network(rows[:-1], torch.full_like(rows[:-1], by.speaker), state.repeat_interleave(options, -2))
        for vector, wanted in zip(vectors, rows[1:], strict=True):
            scores.append(network.logits(vector).log_softmax(-1).gather(1, wanted[:, None])[:, 0])
    return np.asarray(torch.stack(scores, -1).exp().cpu().numpy().reshape(after.shape), np.float64)


def _symbols(by: Predictors, words: Ids) -> torch.Tensor:
    symbols = np.where(words < 0, CLASSES - 1, by.lexicon.symbol_of[words.clip(min=0)])
    return torch.from_numpy(symbols).to(by.hardware.device)
