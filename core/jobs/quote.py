"""`!quote`."""

from msgspec import Struct

from core.jobs import VoiceJob, VoiceResult


class Quotation(Struct, frozen=True):
    text: str
    speaker: str
    path: str
    source: str  # its corpus and file
    number: int  # its place among that file's lines


class Quotations(VoiceResult):
    found: list[Quotation]


class Quote(VoiceJob[Quotations], kw_only=True):
    count: int = 1
    withheld: tuple[str, ...] = ()  # the lines of open rounds

    @property
    def needs_words(self) -> bool:
        return False
