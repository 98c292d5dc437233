"""`!stats`."""

from typing import ClassVar

from msgspec import Struct

from core.corpora.catalog import Speaker, TrainedModel
from core.jobs import TOOLS, Job, Result
from core.jobs.listing import CorpusSummary


class WordCounts(Struct, frozen=True):
    tokens: int  # words and marks
    types: int  # distinct words
    once: int  # distinct words that are used only once
    signature: list[str]


class Stats(Result):
    corpus: CorpusSummary
    counts: WordCounts
    parts: int  # models that hold the corpus; if several, `counts` and `perplexity` are of the largest
    speaker: Speaker | None
    speakers: dict[str, WordCounts]  # of that speaker, or else of the main ones
    markov_bytes: int
    perplexity: float | None  # the Markov model's, if there is enough text and no trained model to report it
    measured_share: float  # the share of the text that `perplexity` was measured on
    trained: TrainedModel | None
    trained_bytes: int
    current: bool  # the trained model has seen every source
    picture: bytes


class Side(Struct, frozen=True):
    """One of two voices that are compared."""

    name: str
    lines: int
    words: int
    counts: WordCounts  # its signature has the words that it uses far more than the other does


class Comparison(Result):
    sides: tuple[Side, Side]
    shared: int  # distinct words that both use


class GetStats(Job[Stats | Comparison], tag="Describe"):
    default_queue: ClassVar[str] = TOOLS
    voice: str | None = None  # or two, to compare
