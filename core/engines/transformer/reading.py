"""A text that the local model has read once, so that `!spin` can try other words in it."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn
from transformers import PreTrainedTokenizerBase

from core.engines.transformer.network import Network
from core.errors import Refusal

_LONGEST = 800  # tokens; on two cores, the model reads about 110 a second
_BUDGET = 950  # tokens for the text and all trials together
_LIKELIEST = 400  # tokens at a place, among which replacements are sought
_FOLLOWING = 2  # tokens after a word that its trial scores

Span = tuple[int, int]  # of characters


class Reading:
    @torch.inference_mode()
    def __init__(self, network: Network, tokenizer: PreTrainedTokenizerBase, text: str) -> None:
        self._network, self._tokenizer = network, tokenizer
        encoded = tokenizer("\n" + text + "\n-\n", return_offsets_mapping=True, split_special_tokens=True)
        self._tokens: list[int] = encoded["input_ids"]
        if len(self._tokens) > _LONGEST:
            raise Refusal("The transformer spins about 600 words at most.")
        self.trials = min(len(self._tokens), (_BUDGET - len(self._tokens)) // _FOLLOWING)  # that there is time for
        # The tokens that are a space and a whole word, by the word's span.
        spans = enumerate((start - 1, end - 1) for start, end in encoded["offset_mapping"])
        self._places = {
            (start + 1, end): at for at, (start, end) in spans if start >= 0 and text[start : start + 1] == " "
        }
        self._tree = network.tree(len(self._tokens) + _FOLLOWING * self.trials)
        self._scores = network.read(self._tree, self._tokens, len(self._tokens)).log_softmax(1)  # (tokens, vocabulary)
        self._mean = network.embeddings.mean(0)

    @torch.inference_mode()
    def replacements(
        self, span: Span, suggested: Iterable[str], least_likeness: float
    ) -> dict[str, tuple[float, float]]:
        """Return words for a span: those that the model expects there and those suggested, if they are like the old.

        Each has its likeness, up to 1, and how much likelier than the old it is after the text before it, in nats.
        """
        if (at := self._places.get(span)) is None or at + _FOLLOWING >= len(self._tokens):
            return {}
        scores, old = self._scores[at - 1], self._tokens[at]
        own = [tokens[0] for word in suggested if len(tokens := self._encode(word)) == 1]
        options = torch.tensor([*scores.topk(_LIKELIEST).indices.tolist(), *own], device=scores.device)
        vectors = self._network.embeddings
        likeness = nn.functional.cosine_similarity(vectors[options] - self._mean, vectors[old] - self._mean).float()
        kept = (likeness >= least_likeness) & (options != old)
        rows = zip(
            options[kept].tolist(), likeness[kept].tolist(), (scores[options[kept]] - scores[old]).tolist(), strict=True
        )
        pieces = ((str(self._tokenizer.decode(token)), alike, gain) for token, alike, gain in rows)
        return {piece[1:]: (alike, gain) for piece, alike, gain in pieces if piece[:1] == " " and piece[1:].isalpha()}

    @torch.inference_mode()
    def gains_after(self, changes: Sequence[tuple[Span, str]]) -> list[float]:
        """Return how much likelier each change makes the tokens that follow it, in nats. Call this only once."""
        if not changes:
            return []
        places = [self._places[span] for span, _ in changes]
        rows = [
            (self._tokens[at + step] if step else self._encode(word)[0], at + step, branch, at)
            for branch, (at, (_, word)) in enumerate(zip(places, changes, strict=True))
            for step in range(_FOLLOWING)
        ]
        tokens, positions, branches, forks = zip(*rows, strict=True)
        scores = self._network.branch(self._tree, tokens, positions, branches, forks).log_softmax(1)
        following = [self._tokens[position + 1] for position in positions]
        gains: Tensor = scores[range(len(rows)), following] - self._scores[list(positions), following]
        return gains.view(-1, _FOLLOWING).sum(1).tolist()

    def _encode(self, word: str) -> list[int]:
        return list(self._tokenizer.encode(f" {word}", add_special_tokens=False))
