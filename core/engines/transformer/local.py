"""A pretrained model in this process. It draws all of a reply's candidates at once, after a cached prompt."""

import re
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
import transformers
from torch import Tensor

from core.engines.api import VoiceData
from core.engines.hardware import Hardware
from core.engines.transformer.attention import TokenTree
from core.engines.transformer.backend import Completion, Prompt, Sampling
from core.engines.transformer.choice import PASSES_A_REPLY
from core.engines.transformer.network import Network, is_quantised_on
from core.engines.transformer.reading import Reading

_MOST_OPTIONS = 64  # tokens that one step chooses among


class LocalModel:
    def __init__(self, folder: Path, hardware: Hardware, *, name: str = "", quantise: bool = True) -> None:
        self.name, self._how = (
            name,
            "in 8 bits" if quantise and is_quantised_on(hardware) else f"on the {hardware.name}",
        )
        self.network = Network(folder, hardware, quantise=quantise)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        added = [token for token in self.tokenizer.get_added_vocab() if token.strip()[1:]]
        self._template_token = re.compile("|".join(map(re.escape, added)) or "(?!)")
        self.end_tokens = {*self.network.end_tokens, *self.tokenizer.all_special_ids}
        self._step_seconds()  # compiles the kernel, and fails now if the model has no chat template

    def description(self) -> str:
        seconds = PASSES_A_REPLY * min(self._step_seconds() for _ in range(3))
        return f"{self.name} {self._how}, at about {seconds:.1f} s a reply"

    @torch.inference_mode()
    def complete(self, voice: VoiceData, prompt: Prompt, sampling: Sampling) -> list[Completion]:
        tree, rest = self._begin(voice, prompt, sampling.candidates * sampling.most_tokens)
        return self.sample(tree, self.network.read(tree, rest), sampling)

    def pieces(self, text: str) -> list[tuple[str, int]]:
        tokens = self.encode(self._as_text(text))
        return list(zip(self.tokenizer.convert_ids_to_tokens(tokens), tokens, strict=True))

    @torch.inference_mode()
    def probabilities(self, voice: VoiceData, prompt: Prompt, text: str) -> list[float]:
        tokens = self.encode(self._as_text(text))
        tree, rest = self._begin(voice, prompt, len(tokens))
        rows = self.network.read(tree, [*rest, *tokens], len(tokens) + 1).softmax(1)
        return [*rows[range(len(tokens)), tokens].tolist(), rows[-1, list(self.end_tokens)].sum().item()]

    def reading(self, text: str) -> Reading:
        return Reading(self.network, self.tokenizer, text)

    def tokens_of(self, prompt: Prompt) -> list[int]:
        """Return the prompt in the model's own chat template. No text in a turn can become a special token."""
        messages = [{**one, "content": self._as_text(one["content"])} for one in prompt.messages()]
        text = self.tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return self.encode(str(text) + self._as_text(prompt.opening))

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def sample(self, tree: TokenTree, logits: Tensor, sampling: Sampling) -> list[Completion]:
        """Draw completions of the trunk, given the logits after it. The longest are cut off once most have ended."""
        generator, fork = torch.Generator().manual_seed(sampling.seed), tree.size
        bias = self._bias(sampling.bias, logits.shape[-1])
        drawn: list[list[int]] = [[] for _ in range(sampling.candidates)]
        going, logits = list(range(sampling.candidates)), logits.expand(sampling.candidates, -1)
        for step in range(sampling.most_tokens):
            for branch, token in zip(going, _draw(logits.cpu(), bias, sampling, generator), strict=True):
                drawn[branch].append(token)
            going = [branch for branch in going if drawn[branch][-1] not in self.end_tokens]
            if len(going) <= sampling.spare or step + 1 == sampling.most_tokens:
                break
            last, count = [drawn[branch][-1] for branch in going], len(going)
            logits = self.network.branch(tree, last, [fork + step] * count, going, [fork] * count)
        texts = self.tokenizer.batch_decode(drawn, skip_special_tokens=True)
        return [Completion(text, branch not in going) for branch, text in enumerate(texts)]

    @torch.inference_mode()
    def _step_seconds(self) -> float:
        tokens, began = self.tokens_of(Prompt("Be brief.", (), ["Hello."]))[:8], time.perf_counter()
        self.network.read(self.network.tree(len(tokens)), tokens, len(tokens)).sum().item()
        return time.perf_counter() - began

    def _begin(self, voice: VoiceData, prompt: Prompt, spare: int) -> tuple[TokenTree, list[int]]:
        """Return a tree that holds what every prompt of this voice begins with, and the rest of the prompt's tokens.

        That beginning is cached. It is always read apart, so that a reply is the same whether or not it was cached.
        """
        tokens, bare = self.tokens_of(prompt), self.tokens_of(prompt._replace(turns=["§"], opening=""))
        shared = next(at for at, (one, other) in enumerate(zip([*tokens[:-1], -1], bare, strict=False)) if one != other)
        saved = voice.cached(("transformer", *tokens[:shared]), lambda: self._read_alone(tokens[:shared]))
        tree = self.network.tree(len(tokens) + spare)
        tree.restore(saved, self.network.dtype)
        return tree, tokens[shared:]

    def _read_alone(self, tokens: Sequence[int]) -> Tensor:
        tree = self.network.tree(len(tokens))
        self.network.read(tree, tokens)
        return tree.saved()

    def _as_text(self, text: str) -> str:
        while self._template_token.search(text):
            text = self._template_token.sub(lambda token: " ".join(token[0].strip()), text)
        return text

    def _bias(self, by_word: Mapping[str, float], vocabulary: int) -> Tensor:
        bias = torch.zeros(vocabulary)
        if by_word:
            encoded = self.tokenizer(list(by_word), add_special_tokens=False)["input_ids"]
            whole = [(tokens[0], by) for tokens, by in zip(encoded, by_word.values(), strict=True) if len(tokens) == 1]
            bias[[token for token, _ in whole]] = torch.tensor([by for _, by in whole])
        return bias


def _draw(logits: Tensor, bias: Tensor, sampling: Sampling, generator: torch.Generator) -> list[int]:
    """Draw a token for each row of logits."""
    likeliest, tokens = logits.topk(_MOST_OPTIONS)
    scores = likeliest + bias[tokens]
    weights = ((scores - scores.amax(1, keepdim=True)) / max(sampling.temperature, 1e-6)).exp()
    picks = torch.multinomial(weights * (weights >= sampling.min_p), 1, generator=generator)
    return tokens.gather(1, picks)[:, 0].tolist()
