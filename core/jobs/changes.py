"""Changes to a corpus."""

from msgspec import Struct

from core.jobs import Change, Done, Result
from core.jobs.listing import CorpusSummary
from core.readers.options import ReadOptions

RNN_LOST = "Its RNN had seen what is gone, so that went too. For a new one: !train {corpus} --engine rnn"


class FileReport(Struct, frozen=True):
    name: str
    format: str
    lines: int
    skipped: dict[str, int]
    known: bool  # the corpus had it already


class Trained(Result):
    corpus: CorpusSummary
    changed: bool
    files: list[FileReport]
    problems: list[str]
    aliases: list[tuple[str, str]]
    chat: bool
    anonymous: bool  # real people's names were withheld
    dropped: int  # sources, by --replace
    lost_rnn: bool
    lesson: str | None = None  # the id of the RNN training that this began or joined


class Upload(Struct, frozen=True):
    name: str
    blob: str


class Train(Change[Trained]):
    uploads: tuple[Upload, ...] = ()
    options: ReadOptions = ReadOptions()
    replace: bool = False
    people: bool = False
    rnn: bool = False
    minutes: float | None = None


class Forget(Change[Done]):
    source: str | None = None
    sure: bool = False


class Rollback(Change[Done]):
    pass


class Alias(Change[Done]):
    old: str
    new: str


class Rename(Change[Done]):
    new: str


class Share(Change[Done]):
    open: bool


Jobs = Train | Forget | Rollback | Alias | Rename | Share
Results = Trained
