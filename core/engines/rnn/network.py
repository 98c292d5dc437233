"""The network: embeddings of a word and its speaker, LSTM layers whose outputs add up, and a tied output."""

import warnings

import torch
from msgspec import Struct
from torch import Tensor, nn
from torch.nn import functional

# cuDNN would like one buffer for a layer's weights, but they are cast and dropped afresh at each step.
warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous")


class Shape(Struct, frozen=True):
    symbols: int
    speakers: int
    width: int
    layers: int


class Noise(Struct, frozen=True):
    """Dropout rates for training."""

    word: float = 0
    feature: float = 0
    recurrent: float = 0


QUIET = Noise()


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.embed = nn.Parameter(torch.randn(shape.symbols, shape.width) * 0.02)
        self.speaker = nn.Parameter(torch.zeros(shape.speakers, shape.width))
        self.layers = nn.ModuleList(nn.LSTM(shape.width, shape.width) for _ in range(shape.layers))
        self.gain = nn.Parameter(torch.ones(shape.width))
        self.bias = nn.Parameter(torch.zeros(shape.symbols))

    def blank_state(self, batch: int, dtype: torch.dtype) -> Tensor:
        return self.embed.new_zeros(self.shape.layers, 2, 1, batch, self.shape.width, dtype=dtype)

    def forward(self, symbols: Tensor, speakers: Tensor, state: Tensor, noise: Noise = QUIET) -> tuple[Tensor, Tensor]:
        """Return the output vectors and the new state.

        Both inputs are (time, batch); arithmetic uses `state`'s dtype.
        """
        width, dtype = (self.shape.width,), state.dtype
        vectors = functional.rms_norm(functional.embedding(symbols, self.embed), width)  # (time, batch, width)
        if noise.word:
            vectors = vectors * functional.dropout(torch.ones_like(vectors[..., :1]), noise.word)
        vectors = (vectors + functional.embedding(speakers, self.speaker)).to(dtype)
        states = []
        for number, layer in enumerate(self.layers):
            weights = [weight.to(dtype) for weight in layer.parameters()]
            weights[1] = _drop_weights(weights[1], noise.recurrent)
            output, hidden, cell = torch.lstm(
                _drop_features(vectors, noise.feature),
                tuple(state[number].contiguous()),
                weights,
                has_biases=True,
                num_layers=1,
                dropout=0.0,
                train=torch.is_grad_enabled(),
                bidirectional=False,
                batch_first=False,
            )
            vectors = vectors + output if number else output
            states.append(torch.stack((hidden, cell.to(dtype))))
        vectors = functional.rms_norm(vectors.float(), width, self.gain).to(dtype)
        return _drop_features(vectors, noise.feature), torch.stack(states)

    def step(self, symbols: Tensor, speaker: int, state: Tensor) -> tuple[Tensor, Tensor]:
        """Advance each line of a batch by one word."""
        vectors, state = self(symbols[None], torch.full_like(symbols[None], speaker), state)
        return vectors[0], state

    def logits(self, vectors: Tensor, among: Tensor | slice = slice(None)) -> Tensor:
        # Tied: a small corpus cannot fill two tables.
        return functional.linear(vectors, self.embed[among].to(vectors.dtype)) + self.bias[among]


def _drop_features(vectors: Tensor, chance: float) -> Tensor:
    """Apply dropout with one mask for the whole sequence, or the LSTM would average the noise away."""
    return vectors * functional.dropout(torch.ones_like(vectors[:1]), chance) if chance else vectors


def _drop_weights(weights: Tensor, chance: float) -> Tensor:
    return functional.dropout(weights, chance) if chance else weights
