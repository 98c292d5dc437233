"""One optimiser step, on any device."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.engines.hardware import Hardware
from core.engines.rnn.network import Network
from core.engines.rnn.recipe import Recipe
from core.index.held_out import ANYONE

_RESET_STATE_CHANCE = 0.02  # per batch column, since every generated line starts from a blank state
_DROP_SPEAKER_CHANCE = 0.1  # per batch column; hiding the speaker trains the whole corpus's voice
_STEPS_BEFORE_GRAPH = 3  # CUDA must have set up its libraries and the optimiser's state


class Learner:
    def __init__(self, network: Network, recipe: Recipe, hardware: Hardware, symbol_counts: np.ndarray) -> None:
        self.network, self.recipe, self.device = network, recipe, hardware.device
        cuda = self.device.type == "cuda"
        self._graphed = cuda and hardware.dtype == torch.bfloat16  # float16's loss scaling syncs with the CPU
        self._scaler = torch.amp.GradScaler(self.device.type, enabled=hardware.dtype == torch.float16)
        matrices = [weight for weight in network.parameters() if weight.ndim > 1]
        vectors = [weight for weight in network.parameters() if weight.ndim == 1]
        # A graph replays fixed addresses, so the rate, the batch and the state are changed in place.
        self._rate = torch.zeros((), device=self.device)
        self.optimiser = torch.optim.AdamW(
            [
                {"params": matrices, "weight_decay": recipe.decay(int(symbol_counts.sum()))},
                {"params": vectors, "weight_decay": 0.0},
            ],
            lr=self._rate,
            betas=(0.9, 0.99),
            fused=True,
            capturable=self._graphed,
        )
        self._batch = torch.zeros(3, recipe.window, recipe.batch, dtype=torch.int64, device=self.device)
        self._state = network.blank_state(recipe.batch, hardware.dtype)
        self._steps = 0
        self._replay: Callable[[], None] | None = None
        self._sampled = not hardware.is_gpu and 0 < recipe.candidates < len(symbol_counts) / 1.5
        if self._sampled:
            self._extra, self._correction = _sampling_plan(symbol_counts, recipe)

    def step(self, batch: Tensor, rate: float) -> None:
        """Train on one batch of shape (3, window, columns): symbols, speakers, and the symbols to predict."""
        self._batch.copy_(batch)
        self._rate.fill_(rate)
        self._steps += 1
        if self._replay:
            self._replay()
        elif not self._graphed:
            self._learn()
        else:
            self._learn_and_capture_graph()

    def _learn_and_capture_graph(self) -> None:
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            self._learn()
        torch.cuda.current_stream().wait_stream(side)
        if self._steps == _STEPS_BEFORE_GRAPH:
            graph = torch.cuda.CUDAGraph()
            self.optimiser.zero_grad()
            with torch.cuda.graph(graph):  # records the step without taking it
                self._learn()
            self._replay = graph.replay

    def _learn(self) -> None:
        symbols, speakers, targets = self._batch
        chance = torch.rand(2, self.recipe.batch, device=self.device)
        state = self._state * (chance[0, :, None] > _RESET_STATE_CHANCE)
        vectors, state = self.network(
            symbols, speakers.masked_fill(chance[1] < _DROP_SPEAKER_CHANCE, ANYONE), state, self.recipe.noise
        )
        loss = self._cross_entropy(vectors.flatten(0, 1), targets.flatten())
        self.optimiser.zero_grad()
        self._scaler.scale(loss).backward()
        self._scaler.unscale_(self.optimiser)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self._scaler.step(self.optimiser)
        self._scaler.update()
        self._state.copy_(state.detach())

    def _cross_entropy(self, vectors: Tensor, targets: Tensor) -> Tensor:
        if not self._sampled:
            return functional.cross_entropy(self.network.logits(vectors), targets)
        # Sampled softmax, since the full one is most of a CPU's work. Each target is ranked only against the batch's
        # other targets and some random symbols. Subtracting each one's log chance of being included removes the bias.
        priority = self._extra / torch.rand_like(self._extra)
        priority[targets] = torch.inf
        count = int((priority > 1).sum())
        among = priority.topk(min(len(priority), count + -count % 64), sorted=False).indices  # few shapes to compile
        place = torch.empty(len(priority), dtype=torch.int64).index_put_((among,), torch.arange(len(among)))
        return functional.cross_entropy(self.network.logits(vectors, among) - self._correction[among], place[targets])


def _sampling_plan(symbol_counts: np.ndarray, recipe: Recipe) -> tuple[Tensor, Tensor]:
    """Return each symbol's chance of being drawn as an extra, and the log of its chance of being a candidate at all."""
    share, flatter = symbol_counts / symbol_counts.sum(), symbol_counts**0.75 / (symbol_counts**0.75).sum()
    extra = -np.expm1(-recipe.candidates * flatter) + 1e-6
    candidate = 1 - (1 - extra) * np.exp(-recipe.batch * recipe.window * share)
    return torch.tensor(extra, dtype=torch.float32), torch.tensor(np.log(candidate), dtype=torch.float32)
