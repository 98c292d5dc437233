"""Attention over a tree of tokens: one trunk, such as a prompt, and branches that continue it in different ways.

All branches stand in one sequence, under a mask. So they share one copy of the trunk's keys and values, and one pass
over the model's weights advances them all.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface

NAME = "bray_tree"
TRUNK = -1


class TokenTree:
    """The keys and values of the tokens that the model has read, with each token's position and branch."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        self.size = 0
        self.layers: dict[int, Tensor] = {}  # each is (keys and values, heads, capacity, head width)
        self._capacity = capacity
        self._positions = torch.arange(capacity, device=device)
        self._branches = torch.full((capacity,), TRUNK, device=device)
        self._masks: dict[int | None, Tensor] = {}
        self._visible = self._distances = torch.empty(0)

    def extend(self, positions: Tensor, branches: Tensor, forks: Tensor) -> None:
        """Make room for the next tokens. Each sees its own branch up to itself, and the trunk before its fork."""
        start, self.size = self.size, self.size + len(positions)
        self._positions[start : self.size], self._branches[start : self.size] = positions, branches
        their_positions, their_branches = self._positions[: self.size], self._branches[: self.size]
        self._distances = positions[:, None] - their_positions  # (new tokens, all tokens)
        own = (their_branches == branches[:, None]) & (self._distances >= 0)
        self._visible = own | ((their_branches == TRUNK) & (their_positions < forks[:, None]))
        self._masks = {}

    def saved(self) -> Tensor:
        """Return a compact copy of a tree that is only a trunk."""
        return torch.stack([layer[:, :, : self.size].bfloat16() for layer in self.layers.values()])

    def restore(self, saved: Tensor, dtype: torch.dtype) -> None:
        self.size = saved.shape[-2]
        whole = saved.new_empty((*saved.shape[:-2], self._capacity, saved.shape[-1]), dtype=dtype)
        whole[..., : self.size, :] = saved
        self.layers = dict(enumerate(whole))

    def attend(self, layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float, window: int | None) -> Tensor:
        """Store the new tokens' keys and values, and return their attention. Inputs are (heads, tokens, width)."""
        if layer not in self.layers:
            self.layers[layer] = key.new_empty((2, len(key), self._capacity, key.shape[-1]))
        keys, values = self.layers[layer][:, :, : self.size]
        keys[:, -key.shape[1] :], values[:, -key.shape[1] :] = key, value
        sharing = len(query) // len(key)  # query heads for each key head: they are treated as more tokens of one head
        if window not in self._masks:
            visible = self._visible & (self._distances < window) if window else self._visible
            self._masks[window] = visible.to(query.dtype).log().repeat(sharing, 1)
        grouped = query.reshape(1, len(key), -1, query.shape[-1])
        mixed = nn.functional.scaled_dot_product_attention(
            grouped, keys[None], values[None], self._masks[window], scale=scale
        )
        return mixed.reshape(query.shape)


def _attention(
    module: Any, query: Tensor, key: Tensor, value: Tensor, _: None, *, tree: TokenTree, scaling: float, **options: Any
) -> tuple[Tensor, None]:
    mixed = tree.attend(module.layer_idx, query[0], key[0], value[0], scaling, options.get("sliding_window"))
    return mixed.transpose(0, 1)[None].contiguous(), None


AttentionInterface.register(NAME, _attention)
