"""Trains a network for a time, a little at each call, keeping the weights that measure best."""

import math
import time
from collections.abc import Iterator

import msgspec
import numpy as np
import torch
from torch import Tensor

from core.corpora.catalog import Measurement
from core.engines.api import TrainingResult
from core.engines.hardware import Hardware
from core.engines.rnn.learner import Learner
from core.engines.rnn.lexicon import Lexicon
from core.engines.rnn.mixture import Validation, fit_weights, perplexity
from core.engines.rnn.network import Network, Shape
from core.engines.rnn.recipe import Recipe, choose_recipe
from core.engines.rnn.weights import Weights, pack, unpack
from core.errors import Refusal
from core.index.held_out import FEWEST_HELD, MOST_SPEAKERS, Text
from core.index.suffix_index import SuffixIndex

_TRAINING_SAMPLE = 4000  # tokens on which the training text's perplexity is measured
_WARM_UP_STEPS = 30
_DECAY_SHARE = 0.7  # of the run, over which the rate falls to nothing
_MEASUREMENTS = 12  # in a run, or fewer if they would take long
_MEASURING_SHARE = 0.06  # of the time, at most


class TrainerState(msgspec.Struct):
    """All that a checkpoint holds besides tensors."""

    recipe: Recipe
    seconds: float = 0
    tokens: int = 0
    curve: list[Measurement] = []
    best: Measurement | None = None
    mix: list[float] = []


class Trainer:
    def __init__(
        self,
        learned: SuffixIndex,
        held: Text,
        seconds: float,
        hardware: Hardware,
        checkpoint: bytes | None = None,
        recipe: Recipe | None = None,
    ) -> None:
        if len(held) < FEWEST_HELD:
            raise Refusal("Too few of its lines are different for me to measure an RNN on. Add more varied text.")
        began = time.perf_counter()
        self.budget, self.hardware = seconds, hardware
        progress, tensors = unpack(checkpoint, TrainerState) if checkpoint else (None, {})
        self.progress = progress or TrainerState(recipe or choose_recipe(learned.size, seconds, hardware))
        recipe, text = self.progress.recipe, Text.of(learned)
        self.lexicon = Lexicon.choose(learned, learned.word_counts(), recipe.common_words)
        self.validation = Validation(learned, held, self.lexicon)
        by_n_grams = self.validation.by_n_grams
        self.n_gram_perplexity = perplexity(fit_weights(by_n_grams) @ by_n_grams)
        self._training_sample = Validation(learned, text.excerpt(min(len(held), _TRAINING_SAMPLE)), self.lexicon)
        symbols = self.lexicon.symbol_of[text.words]
        self._text = torch.from_numpy(np.stack((symbols[:-1], text.speakers, symbols[1:]))).to(hardware.device)
        torch.manual_seed(self.progress.tokens)
        speakers = 1 + min(learned.speaker_count, MOST_SPEAKERS)
        self.network = Network(Shape(self.lexicon.size, speakers, recipe.width, recipe.layers))
        with torch.no_grad():
            self.network.bias.copy_(torch.from_numpy(np.log(self.lexicon.symbol_counts + 1e-3)))
            self.network.bias.sub_(self.network.bias.logsumexp(0))
        self._best = _part(tensors, "best.")
        if checkpoint:
            self.network.load_state_dict(_part(tensors, "now."))
        self.network.to(hardware.device)
        self._begin()
        self._measured_at, self._measuring_took = self.done, 0.0
        self.progress.seconds += time.perf_counter() - began

    @property
    def device(self) -> str:
        return self.hardware.name

    @property
    def curve(self) -> list[Measurement]:
        return self.progress.curve

    @property
    def done(self) -> float:
        """Progress from 0 to 1, by time or by tokens trained, whichever is further."""
        by_text = self.progress.tokens / (self.progress.recipe.epochs * self._text.shape[1])
        return min(1.0, max(self.progress.seconds / self.budget, by_text))

    @property
    def seconds_left(self) -> float:
        return self.progress.seconds * (1 - self.done) / max(self.done, 1e-9)

    @property
    def finished(self) -> bool:
        return self._measured_at == 1 and self.progress.best is not None

    def run(self, seconds: float) -> None:
        """Train for about `seconds`, then validate if that is due."""
        try:
            self._learn(seconds)
            gap = max(1 / _MEASUREMENTS, self._measuring_took / _MEASURING_SHARE / self.progress.seconds * self.done)
            if self.done == 1 or self.done - self._measured_at >= gap:
                self._measure()
        except torch.OutOfMemoryError:
            if self.progress.recipe.batch == 1:
                raise Refusal("The GPU has no memory to spare. Free some, then train again.") from None
        else:
            return
        # Out of memory: halve the batch. Outside `except`, the traceback does not hold the failed step's tensors.
        self.progress.recipe = msgspec.structs.replace(self.progress.recipe, batch=self.progress.recipe.batch // 2)
        del self._learner
        torch.cuda.empty_cache()
        self._begin()

    def checkpoint(self) -> bytes:
        """Serialise the training.

        The optimiser's averages are left out: they would treble the size, and a warm-up restores them.
        """
        now = {f"now.{name}": tensor for name, tensor in self.network.state_dict().items()}
        return pack(self.progress, now | {f"best.{name}": tensor for name, tensor in self._best.items()})

    def result(self, speakers: list[str]) -> TrainingResult:
        progress = self.progress
        assert progress.best
        weights = pack(Weights(self.network.shape, self.lexicon.common, speakers, progress.mix), self._best)
        return TrainingResult(weights, progress.curve, progress.best, self.n_gram_perplexity, progress.seconds)

    def _begin(self) -> None:
        self._learner = Learner(self.network, self.progress.recipe, self.hardware, self.lexicon.symbol_counts)
        self._batches, self._steps = self._windows(), 0

    def _windows(self) -> Iterator[Tensor]:
        """Yield batches. Their evenly spaced columns read the text as a ring, from a random start each epoch."""
        recipe, size = self.progress.recipe, self._text.shape[1]
        grid = torch.arange(recipe.window)[:, None] + torch.arange(recipe.batch) * size // recipe.batch
        grid = grid.to(self.hardware.device)  # (window, batch)
        while True:
            start = int(torch.randint(size, ()))
            for offset in range(start, start + max(1, size // recipe.batch), recipe.window):
                yield self._text[:, (grid + offset) % size]

    def _learn(self, seconds: float) -> None:
        progress, began, before = self.progress, time.perf_counter(), self.progress.seconds
        while self.done < 1 and progress.seconds - before < seconds:
            self._steps += 1
            rate = progress.recipe.rate * min(1, self._steps / _WARM_UP_STEPS, (1 - self.done) / _DECAY_SHARE)
            self._learner.step(next(self._batches), rate)
            if self.hardware.is_gpu and self._steps % 8 == 0:
                torch.accelerator.synchronize()  # or the clock would time only the queueing of steps
            progress.tokens += progress.recipe.batch * progress.recipe.window
            progress.seconds = before + time.perf_counter() - began
            if self.done - self._measured_at >= 1 / _MEASUREMENTS and not self._measuring_took:
                break

    def _measure(self) -> None:
        began, progress = time.perf_counter(), self.progress
        self._measured_at = self.done
        probabilities = np.vstack((self.validation.by_network(self.network, self.hardware), self.validation.by_n_grams))
        mix = fit_weights(probabilities)
        train = perplexity(self._training_sample.by_network(self.network, self.hardware))
        point = Measurement(progress.seconds, train, perplexity(probabilities[0]), perplexity(mix @ probabilities))
        if not math.isfinite(point.train + point.alone + point.mixed):
            self._measured_at, progress.seconds = 1, self.budget  # training has diverged, so stop
            if not progress.best:
                raise Refusal("Training diverged at once, which points to a fault in the worker's GPU or driver.")
            return
        progress.curve.append(point)
        if not progress.best or point.mixed < progress.best.mixed:
            progress.best, progress.mix = point, mix.tolist()
            self._best = {name: tensor.to("cpu", torch.float16) for name, tensor in self.network.state_dict().items()}
        self._measuring_took = time.perf_counter() - began
        progress.seconds += self._measuring_took


def _part(tensors: dict[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}
