"""`!stats` and `!similar`."""

from typing import ClassVar

from core.corpora.catalog import Rnn, Speaker
from core.jobs import TOOLS, Job, Perform, Result, Voiced
from core.jobs.listing import CorpusSummary


class Figures(Result):
    corpus: CorpusSummary
    speaker: Speaker | None
    distinct_words: int
    rnn: Rnn | None
    current: bool  # the RNN has seen every source
    picture: bytes


class Describe(Job[Figures]):
    lane: ClassVar[str] = TOOLS
    voice: str | None = None


class Neighbours(Voiced):
    pass


class Similar(Perform[Neighbours], kw_only=True):
    lane: ClassVar[str] = TOOLS


Jobs = Describe | Similar
Results = Figures | Neighbours
