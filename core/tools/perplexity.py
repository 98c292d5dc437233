"""The Markov model's perplexity on held-out text, measured in the same way as a trained model's."""

import numpy as np

from core.index.held_out import FEWEST_HELD, Text, hold_out
from core.index.numbering import BOUNDARY
from core.index.smoothing import KneserNey
from core.index.suffix_index import SuffixIndex

_MOST_TOKENS = 1_500_000  # beyond these, the tables would take many seconds and gigabytes
_PASSAGES = 100  # a sample of a large corpus is made of this many passages


class HeldOut:
    nbytes = 100

    def __init__(self, model: SuffixIndex) -> None:
        self.share = min(1, _MOST_TOKENS / max(1, model.size))  # the share of the text that is measured
        if self.share < 1:
            lines = model.word_counts()[BOUNDARY]
            model = model.only(np.arange(lines) * (_PASSAGES / lines) % 1 < self.share)
        learned, held = hold_out(model)
        self.perplexity: float | None = None  # stays None if there is too little text
        if min(learned.size, held.size) >= FEWEST_HELD:
            self.perplexity = float(np.exp(-np.log(KneserNey(learned).probabilities(Text.of(held).words)).mean()))
