"""`!stats` and `!similar`."""

from typing import ClassVar

from msgspec import Struct

from core.corpora.catalog import Rnn, Speaker
from core.jobs import TOOLS, Job, Perform, Result, Voiced
from core.jobs.listing import CorpusSummary


class Tally(Struct, frozen=True):
    tokens: int  # words and marks
    types: int  # distinct words
    once: int  # those of them that are used only once
    signature: list[str]


class Figures(Result):
    corpus: CorpusSummary
    tally: Tally
    parts: int  # models that hold the corpus; if several, `tally` and `perplexity` are of the largest
    speaker: Speaker | None
    speakers: dict[str, Tally]  # of that speaker, or else of the main ones
    markov_bytes: int
    perplexity: float | None  # the Markov model's, if there is enough text and no RNN whose record has it
    measured_share: float  # of the text, that `perplexity` is for
    rnn: Rnn | None
    rnn_bytes: int
    current: bool  # the RNN has seen every source
    picture: bytes


class Describe(Job[Figures], tag="Describe"):
    lane: ClassVar[str] = TOOLS
    voice: str | None = None


class Nearest(Struct, frozen=True):
    word: str  # as typed
    uses: int  # with its inflections; 0 if the corpus lacks it
    words: list[str]  # nearest in meaning; or, if the corpus lacks it, in spelling


class Neighbours(Voiced):
    rows: list[Nearest]
    meant: str | None = None  # a voice spelled like the first word, if the corpus lacks that
    taken: str | None = None  # the first word, if it was taken for the voice and may have been meant as a word
    picture: bytes = b""


class Similar(Perform[Neighbours], kw_only=True):
    lane: ClassVar[str] = TOOLS
    draw: bool = False


Jobs = Describe | Similar
Results = Figures | Neighbours
