"""The Markov engine: it walks the suffix index, so it needs no training and answers in about a millisecond."""

from core.engines.markov.speech import MarkovEngine


def load(device: str) -> MarkovEngine:
    return MarkovEngine()
