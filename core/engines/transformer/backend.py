"""What the engine needs of a language model, whether it runs in this process or behind a URL."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from core.engines.api import VoiceData


class Prompt(NamedTuple):
    """A chat that the model is to continue. Its turns alternate, from the user's, and end with the user's."""

    system: str
    examples: Sequence[str]  # the first turns; like `system`, they are the same for every reply of a voice
    turns: Sequence[str]  # the rest
    opening: str = ""  # what the reply must begin with; a completion is what follows it

    def messages(self) -> list[dict[str, str]]:
        texts = [*self.examples, *self.turns]
        turns = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]
        return [{"role": "system", "content": self.system}, *turns]


class Sampling(NamedTuple):
    seed: int
    temperature: float
    most_tokens: int
    candidates: int = 8
    spare: int = 2  # when only this many have not ended, they may be cut off
    min_p: float = 0.08  # tokens less likely than this share of the likeliest are never drawn
    bias: Mapping[str, float] = {}  # added to the log probability of each of these texts that is one token


class Completion(NamedTuple):
    text: str
    finished: bool  # the model ended it; otherwise it was cut off


class Backend(Protocol):
    @property
    def name(self) -> str: ...
    def complete(self, voice: VoiceData, prompt: Prompt, sampling: Sampling) -> list[Completion]: ...
    def pieces(self, text: str) -> list[tuple[str, int]]: ...
    def probabilities(self, voice: VoiceData, prompt: Prompt, text: str) -> list[float]:
        """Return the probability of each of a text's pieces, and of its end, as the reply to a prompt."""

    def reading(self, text: str) -> object:
        """Read a text for `!spin`: see `core.tools.rewording.Reading`."""

    def description(self) -> str:
        """Return which model this is, and how fast."""
