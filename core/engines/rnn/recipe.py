"""Size, regularisation and schedule, from the corpus, the device and the time allowed."""

import math

import torch
from msgspec import Struct

from core.engines.hardware import Hardware
from core.engines.rnn.network import Noise

_SIZES = ((64, 1), (96, 1), (128, 1), (192, 1), (256, 1), (384, 1), (512, 1), (768, 2), (1024, 3))  # width, layers
_MOST_EPOCHS = 40
_CANDIDATES = 512


class Recipe(Struct, frozen=True):
    common_words: int
    width: int
    layers: int
    batch: int
    window: int
    rate: float
    memory: float  # in epochs: how long a weight lasts under weight decay, the strongest regulariser here
    noise: Noise
    epochs: float  # the most; the time may run out first
    candidates: int  # random symbols in each step's softmax, or 0 for all

    def decay(self, tokens: int) -> float:
        return 1 / (self.rate * max(60, self.memory * tokens / (self.batch * self.window)))


def choose_recipe(tokens: int, seconds: float, hardware: Hardware) -> Recipe:
    """Choose hyperparameters. The speeds are rough guesses that only pick the size; the schedule follows the clock."""
    on_gpu = hardware.is_gpu
    if hardware.device.type == "cuda":
        speed = 6e13 if hardware.dtype == torch.bfloat16 else 5e12
    else:
        speed = 5e11 if on_gpu else 6e10 * torch.get_num_threads() * (2 if hardware.dtype == torch.bfloat16 else 1)
    common_words = min(30_000 if on_gpu else 20_000, int(2.5 * (speed * seconds) ** 0.27), tokens)
    outputs = common_words if on_gpu else _CANDIDATES + 1000  # on a CPU, with the cost of updating the table

    def weights(size: tuple[int, int]) -> int:
        return 8 * size[0] ** 2 * size[1]

    def affordable(size: tuple[int, int]) -> float:
        """Return how many tokens a network of this size can train on in the time allowed."""
        return speed * seconds / (6 * (weights(size) + outputs * size[0]))

    # Take the largest network that the text can fill and the time can train, at `tokens_per_weight`.
    widest, tokens_per_weight = (11, 0.5) if on_gpu else (6, 10)
    sizes = [
        size
        for size in _SIZES
        if size[0] <= widest * tokens ** (1 / 3) and affordable(size) >= tokens_per_weight * weights(size)
    ]
    width, layers = size = max(sizes, default=_SIZES[0])
    epochs = min(_MOST_EPOCHS, affordable(size) / tokens)
    # The risk of overfitting grows with the number of epochs, and with the weights per token of text.
    risk = max(0, math.log(epochs / 3, _MOST_EPOCHS / 3)) * min(1, weights(size) / tokens / 8) ** 0.3
    batch, window = (16, 24) if tokens < 100_000 else (128, 48) if on_gpu and tokens > 400_000 else (32, 32)
    return Recipe(
        common_words=common_words,
        width=width,
        layers=layers,
        batch=batch,
        window=window,
        rate=max(0.005, 0.014 * (128 / width) ** 0.5),
        memory=0.7 if on_gpu else 1.2,
        noise=Noise(word=0.1 * risk, feature=0.4 * risk, recurrent=0.4 * risk),
        epochs=_MOST_EPOCHS,
        candidates=0 if on_gpu else _CANDIDATES,
    )


def default_seconds(hardware: Hardware) -> float:
    return 60 if hardware.device.type == "cuda" else 300
