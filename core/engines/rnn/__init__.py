"""The RNN engine: a speaker-conditioned LSTM, mixed with the n-gram. Only its own workers import it."""

from core.engines.hardware import find_hardware
from core.engines.rnn.engine import RnnEngine
from core.engines.setup import ModelSetup


def load(device: str, model: ModelSetup) -> RnnEngine:
    return RnnEngine(find_hardware(device))
