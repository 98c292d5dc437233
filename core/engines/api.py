"""The interface that engines implement. Each engine's package has `load(device, model) -> Engine | None`."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple, Protocol, cast, runtime_checkable

import numpy as np

from core.corpora.catalog import Measurement
from core.engines.setup import ModelSetup
from core.index.jit import Ints
from core.index.smoothing import Floats, Ids, KneserNey
from core.index.suffix_index import SuffixIndex
from core.lines import Line
from core.style import Style
from core.text.censor import Censor


class Request(NamedTuple):
    prompt: str = ""  # words that begin the line, or with `style.about`, that stand anywhere in it
    # The conversation so far, the latest last. A member's line has no speaker. `prompt` is then only a suggested topic.
    history: Sequence[Line] = ()
    style: Style = Style()
    seed: int = 0
    recent: bytes = b""  # hashes of the channel's recent lines: see `core.index.recent`
    persona: str = ""  # a description of the character
    subject: str = ""  # what the conversation should keep to
    censor: Censor = Censor()  # lines that it objects to make poor examples
    explain: bool = False  # the working is wanted. That must not change what is drawn


class Candidate(NamedTuple):
    text: str
    cost: float = 0  # the engine's own, in units of about one doubtful join; lower is better
    quoted: bool = False  # Markov's last resort for a tiny corpus; never allowed for a chat
    last_resort: bool = False  # no stricter line was found, so a chat gets a script's looser limit on copied words
    tokens: Ints | None = None  # its token numbers in the index, if the engine generated it from those
    search: "Search | None" = None  # for `Request.explain`, if the engine itself chose this line from many


class Search(NamedTuple):
    """How a line was chosen."""

    drawn: int  # candidates
    cost: float  # the line's own
    rivals: Iterable[Candidate]  # each with its whole cost, the lowest first


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


class VoiceData(Protocol):
    """All that an engine may read. It holds only what the copy guard checks, and none of a chat's private words."""

    @property
    def index(self) -> SuffixIndex: ...
    @property
    def speaker(self) -> int | None:
        """The voice's number in the index, or None for the whole corpus."""

    @property
    def speakers(self) -> Sequence[str]:
        """The speakers' names, by number."""

    @property
    def title(self) -> str:
        """The corpus's name."""

    @property
    def aliases(self) -> Mapping[str, str]: ...
    @property
    def chat(self) -> bool:
        """Whether the corpus holds real people's messages."""

    def weights(self) -> bytes | None:
        """Return the weights that this engine's trainer produced for the corpus, if any."""

    def cached[T: Sized](self, key: Hashable, build: Callable[[], T]) -> T:
        """Return a cached value derived from the voice, or build it. Erasure clears this cache, so use no other."""


class Engine(Protocol):
    def draw(self, voice: VoiceData, request: Request) -> Iterator[list[Candidate]]:
        """Yield batches of lines. The next is asked for only if none of a batch could be used."""


class TrainingResult(NamedTuple):
    weights: bytes
    curve: list[Measurement]
    best: Measurement
    n_gram: float  # the n-gram's perplexity on the same held-out text
    seconds: float


class Trainer(Protocol):
    """One training, which runs a little at each call so that it can be stopped, saved and resumed."""

    @property
    def device(self) -> str: ...
    @property
    def done(self) -> float:
        """Progress, from 0 to 1."""

    @property
    def seconds_left(self) -> float: ...
    @property
    def curve(self) -> list[Measurement]: ...
    @property
    def finished(self) -> bool: ...
    def run(self, seconds: float) -> None: ...
    def checkpoint(self) -> bytes: ...
    def result(self, speakers: list[str]) -> TrainingResult: ...


@runtime_checkable
class Trainable(Protocol):
    """An engine whose `Spec` has a `train_queue`."""

    def trainer(self, index: SuffixIndex, minutes: float | None, checkpoint: bytes | None) -> Trainer: ...


class WordPredictor(NamedTuple):
    probabilities: Callable[[Ids, Ids], Floats]  # of the words `after` (places, options, words), given those `before`
    weight: float  # its share in a mixture with the n-grams
    n_grams: Sequence[KneserNey]


@runtime_checkable
class WordModel(Protocol):
    """An engine that the language tools can use. Words are numbered as in the voice's index."""

    def predictor(self, voice: VoiceData) -> WordPredictor: ...
    def embeddings(self, voice: VoiceData) -> tuple[np.ndarray, Ids]:
        """Return a table of vectors, and each word's row in it, or -1 if it has none of its own."""


@runtime_checkable
class Pretrained(Protocol):
    """An engine that loads a model in the background. Until that is done, its methods raise a Refusal that says why."""

    def description(self) -> str:
        """Return which model it runs, and how fast."""


class Given(NamedTuple):
    """What a pretrained model reads before it answers."""

    model: str  # its name
    persona: str
    examples: Sequence[str]  # lines from the corpus
    turns: Sequence[str]  # of the conversation, as far as they fit


@runtime_checkable
class Inspectable(Protocol):
    """A pretrained engine that can show its working, for `!tokens`, `!score` and `--explain`."""

    def pieces(self, text: str) -> list[tuple[str, int]]:
        """Split a text as the model does. Return each piece, as the tokenizer names it, with its id."""

    def probabilities(self, voice: VoiceData, request: Request, text: str) -> list[float]:
        """Return the probability of each of the text's `pieces`, and last of its end, as the voice's next line."""

    def given(self, voice: VoiceData, request: Request) -> Given:
        """Return what `draw` puts in the prompt for this request."""


def load_engine(name: str, device: str, model: ModelSetup) -> Engine | None:
    """Load an engine. Return None if it is turned off or cannot run here; the Markov model then answers instead."""
    return cast(Engine | None, import_module(f"core.engines.{name}").load(device, model))
