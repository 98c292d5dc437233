"""Loads a pretrained model for this machine's hardware, and runs it over a tree of tokens."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

import torch
import transformers
from torch import Tensor

from core.engines.hardware import Hardware
from core.engines.transformer import attention, avx2
from core.engines.transformer.attention import TRUNK, TokenTree
from core.engines.transformer.int8 import Int8Linear
from core.errors import Refusal

_ATTENTION_LAYERS = {"full_attention", "sliding_attention"}


def is_quantised_on(hardware: Hardware) -> bool:
    return not hardware.is_gpu and avx2.is_supported()


class Network:
    def __init__(self, folder: Path, hardware: Hardware, *, quantise: bool = True) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        quantise = quantise and is_quantised_on(hardware)
        self.device, self.dtype = hardware.device, torch.float32 if quantise else hardware.dtype
        self._model = transformers.AutoModelForCausalLM.from_pretrained(
            folder,
            dtype="auto" if quantise else self.dtype,  # as stored, so that the file is only mapped into memory
            attn_implementation=attention.NAME,
            use_safetensors=True,
            trust_remote_code=False,
            use_kernels=False,
        ).requires_grad_(False)
        config = self._model.config.get_text_config()
        layers = set(getattr(config, "layer_types", None) or ())
        if not self._model._supports_attention_backend or layers - _ATTENTION_LAYERS:
            raise Refusal(f"The transformer cannot run {config.model_type} models, except through BRAY_MODEL_URL.")
        self.end_tokens = torch.tensor(self._model.generation_config.eos_token_id or []).long().view(-1).tolist()
        if quantise:
            _quantise(self._model)
        self._model.to(self.device)

    @property
    def embeddings(self) -> Tensor:
        """A vector for each token, (vocabulary, width)."""
        return cast(Tensor, self._model.get_input_embeddings().weight)

    def tree(self, capacity: int) -> TokenTree:
        return TokenTree(capacity, self.device)

    def read(self, tree: TokenTree, tokens: Sequence[int], keep: int = 1) -> Tensor:
        """Add tokens to the trunk. Return the logits after each of the last `keep`."""
        count = len(tokens)
        return self.branch(tree, tokens, range(tree.size, tree.size + count), [TRUNK] * count, [0] * count, keep)

    def branch(
        self,
        tree: TokenTree,
        tokens: Sequence[int],
        positions: Sequence[int],
        branches: Sequence[int],
        forks: Sequence[int],
        keep: int = 0,
    ) -> Tensor:
        """Add tokens to branches; see `TokenTree.extend`. Return the logits after each, or the last `keep`."""
        rows = torch.tensor([tokens, positions, branches, forks], device=self.device)
        tree.extend(*rows[1:])
        logits: Tensor = self._model(
            rows[:1], position_ids=rows[1:2], tree=tree, use_cache=False, logits_to_keep=keep
        ).logits
        return logits[0].float()


def _quantise(model: torch.nn.Module) -> None:
    """Give the linear layers 8-bit weights, and make the rest float32. That also lets go of the mapped file."""
    for name, layer in list(model.named_modules()):
        if Int8Linear.can_replace(layer):
            model.set_submodule(name, Int8Linear(layer))
    for parameter in model.parameters():
        parameter.data = parameter.data.to(torch.float32, copy=True)
