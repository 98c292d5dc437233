"""GPT-2 as an outside judge of fluency. Only benchmarks use it."""

import math
from collections.abc import Sequence

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

_NAME = "openai-community/gpt2"
_LONGEST = 1024  # tokens; the last is only predicted, which leaves room for the end-of-text token before the first
_BATCH_TOKENS = 1024  # each has 50,257 logits


class Judge:
    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(_NAME)
        self._model = AutoModelForCausalLM.from_pretrained(_NAME, use_kernels=False).eval()

    def losses(self, texts: Sequence[str]) -> list[tuple[float, int]]:
        """Each text's summed negative log-likelihood, in nats, and its tokens. Only the first 1,024 are read."""
        encoded = [self._tokenizer.encode(text, truncation=True, max_length=_LONGEST) for text in texts]
        waiting = sorted((at for at, ids in enumerate(encoded) if ids), key=lambda at: -len(encoded[at]))
        summed: dict[int, float] = {}
        while waiting:
            size = _BATCH_TOKENS // len(encoded[waiting[0]])
            batch, waiting = waiting[:size], waiting[size:]
            summed.update(zip(batch, self._summed([encoded[at] for at in batch]), strict=True))
        return [(summed.get(at, 0.0), len(ids)) for at, ids in enumerate(encoded)]

    def perplexity(self, texts: Sequence[str]) -> float:
        """Of all the texts' tokens together."""
        losses, tokens = zip(*self.losses(texts), strict=True)
        return math.exp(sum(losses) / sum(tokens))

    @torch.inference_mode()
    def _summed(self, batch: list[list[int]]) -> list[float]:
        # Padding comes last, where no real token attends to it.
        targets = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids in batch], True, -100)  # (texts, tokens)
        inputs = targets.roll(1, 1).clamp(min=0)
        inputs[:, 0] = self._tokenizer.eos_token_id
        logits = self._model(inputs, attention_mask=torch.ones_like(inputs), use_cache=False).logits
        losses = torch.nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="none")
        return list(losses.view_as(targets).sum(1).tolist())
