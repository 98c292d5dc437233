"""The RNN behind the engine interface: it writes lines, is trained, and serves the language tools."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.engines.api import Candidate, Request, VoiceData, WordPredictor
from core.engines.hardware import Hardware
from core.engines.rnn.lexicon import CLASSES
from core.engines.rnn.recipe import default_seconds
from core.engines.rnn.scoring import by_network
from core.engines.rnn.speech import RnnSpeech
from core.engines.rnn.trainer import Trainer
from core.errors import Refusal
from core.index.held_out import Text, hold_out
from core.index.smoothing import Ids
from core.index.suffix_index import SuffixIndex


@dataclass(frozen=True)
class RnnEngine:
    hardware: Hardware

    def draw(self, voice: VoiceData, request: Request) -> Iterator[list[Candidate]]:
        return self._loaded(voice).draw(voice, request)

    def trainer(self, index: SuffixIndex, minutes: float | None, checkpoint: bytes | None) -> Trainer:
        learned, held = hold_out(index)
        seconds = 60 * minutes if minutes else default_seconds(self.hardware)
        return Trainer(learned, Text.of(held), seconds, self.hardware, checkpoint)

    def predictor(self, voice: VoiceData) -> WordPredictor:
        by = self._loaded(voice).predictors(voice.speaker)
        return WordPredictor(partial(by_network, by), by.mix[0], by.n_grams)

    def embeddings(self, voice: VoiceData) -> tuple[np.ndarray, Ids]:
        by = self._loaded(voice).predictors(None)
        symbols = by.lexicon.symbol_of  # the first few stand for whole classes of rare words
        return by.network.embed.detach().float().cpu().numpy(), np.where(symbols >= CLASSES, symbols, -1)

    def _loaded(self, voice: VoiceData) -> RnnSpeech:
        def load() -> RnnSpeech:
            if not (weights := voice.weights()):
                raise Refusal("That voice has no RNN.")
            return RnnSpeech(weights, voice.index, voice.speakers, voice.aliases, self.hardware)

        return voice.cached("rnn", load)
