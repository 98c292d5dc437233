"""`!similar`."""

from typing import ClassVar

from msgspec import Struct

from core.jobs import TOOLS, VoiceJob, VoiceResult


class Nearest(Struct, frozen=True):
    word: str  # as typed
    uses: int  # with its inflections; 0 if the corpus lacks it
    words: list[str]  # nearest in meaning; or, if the corpus lacks it, in spelling


class Neighbours(VoiceResult):
    rows: list[Nearest]
    meant: str | None = None  # a voice spelled like the first word, if the corpus lacks that
    taken: str | None = None  # the first word, if it was taken for the voice and may have been meant as a word
    picture: bytes = b""


class Similar(VoiceJob[Neighbours], kw_only=True):
    default_queue: ClassVar[str] = TOOLS
    draw: bool = False
