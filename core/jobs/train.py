"""`!train`."""

from msgspec import Struct

from core.jobs import Change, Result
from core.jobs.listing import CorpusSummary
from core.readers.options import ReadOptions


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
    remark: str  # a sentence on what happened to the trained model
    training: str | None = None  # the id of the training that this began or joined
    pictures: tuple[tuple[str, bytes], ...] = ()  # avatars that came with the files, each after its voice's name
    avatars: tuple[tuple[str, str], ...] = ()  # the same as addresses, unchecked
    first: bool = False  # the space had no corpus before


class Upload(Struct, frozen=True):
    name: str
    blob: str


class Train(Change[Trained]):
    uploads: tuple[Upload, ...] = ()
    options: ReadOptions = ReadOptions()
    replace: bool = False
    people: bool = False
    engine: str | None = None  # an engine to train besides building the index
    minutes: float | None = None
    synonyms: bool = False
