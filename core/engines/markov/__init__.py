"""The Markov engine: it walks the suffix index, so it needs no training and answers in about a millisecond."""

from core.engines.markov.speech import MarkovEngine
from core.engines.setup import ModelSetup


def load(device: str, model: ModelSetup) -> MarkovEngine:
    return MarkovEngine()
