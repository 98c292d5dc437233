"""A linear layer with 8-bit weights, for x86 processors. It reads a quarter of the bytes, which is what limits speed.

A few inputs of a transformer's layers are a hundred times the rest, and would take all of a shared scale. So inputs and
weights are both turned by a Hadamard rotation, a block at a time, which spreads such values out and changes no product.
"""

import numba
import numpy as np
import scipy.linalg
import torch
from torch import Tensor, nn

from core.engines.transformer.avx2 import BLOCK, LANES, LARGEST, ZERO, multiply

# The kernel adds eight products in 16 bits. If eight weights' positive and negative parts each sum to no more than
# this, that cannot overflow. Rounding adds at most a half for each.
_LARGEST_SUM = 32767 // (ZERO + LARGEST) - 4
_ROTATION = torch.tensor(scipy.linalg.hadamard(BLOCK) / BLOCK, dtype=torch.float32)  # the inputs' is not divided
_PANELS_AT_ONCE = 16


class Int8Linear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.bias = None if layer.bias is None else layer.bias.detach().float()
        panels, blocks = layer.out_features // LANES, layer.in_features // BLOCK
        # In the order that the kernel reads them: four inputs of each of LANES outputs fill a register.
        self._weights = np.empty((panels, layer.in_features // 4, LANES, 4), np.int8)
        self._sums = np.empty((panels, blocks, LANES), np.int16)
        self._scales = np.empty(layer.out_features, np.float32)
        for first in range(0, panels, _PANELS_AT_ONCE):
            part, outputs = (
                slice(first, first + _PANELS_AT_ONCE),
                slice(first * LANES, (first + _PANELS_AT_ONCE) * LANES),
            )
            rounded, self._scales[outputs] = _quantised(layer.weight.detach()[outputs])
            self._weights[part] = rounded.to(torch.int8).view(-1, LANES, layer.in_features // 4, 4).transpose(1, 2)
            self._sums[part] = rounded.view(-1, LANES, blocks, BLOCK).sum(-1).transpose(1, 2)

    @staticmethod
    def can_replace(layer: nn.Module) -> bool:
        return type(layer) is nn.Linear and not (layer.in_features % BLOCK or layer.out_features % LANES)

    def forward(self, inputs: Tensor) -> Tensor:
        numba.set_num_threads(torch.get_num_threads())  # numba would use all of a container's host
        flat = np.ascontiguousarray(inputs.numpy()).reshape(-1, inputs.shape[-1])
        outputs = torch.from_numpy(
            multiply(flat, self._weights, self._sums, self._scales).reshape(*inputs.shape[:-1], -1)
        )
        return outputs if self.bias is None else outputs + self.bias


def _quantised(weights: Tensor) -> tuple[Tensor, Tensor]:
    """Return rows of weights, rotated and rounded to whole numbers, and each row's scale."""
    rotated = (weights.float().view(-1, BLOCK) @ _ROTATION).view(weights.shape)
    sizes = rotated.abs()
    # Of each 16 inputs, the kernel adds together those whose places differ by 0 or 1, modulo 4.
    signed, unsigned = (one.view(len(one), -1, 4, 4).sum(2).view(len(one), -1, 2) for one in (rotated, sizes))
    one_sided = ((signed[..., 0] + signed[..., 1]).abs() + unsigned[..., 0] + unsigned[..., 1]) / 2
    scales = torch.maximum(sizes.amax(1) / 127, one_sided.amax(1) / _LARGEST_SUM).clamp_min(1e-30)
    return rotated.div_(scales[:, None]).round_(), scales
