"""`!predict`."""

from typing import ClassVar

from msgspec import Struct

from core.jobs import TOOLS, VoiceJob, VoiceResult
from core.jobs.working import Method


class Guess(Struct, array_like=True):
    word: str
    probability: float


class Predicted(VoiceResult):
    guesses: list[list[Guess]]  # for each blank, or else for the end of the text
    unknown: dict[str, list[str]]  # words that the corpus lacks, with some that are spelled like them
    meant: str | None = None  # a voice spelled like the first word
    picture: bytes = b""
    working: tuple[str, ...] = ()


class Predict(VoiceJob[Predicted], kw_only=True):
    default_queue: ClassVar[str] = TOOLS
    tree: bool = False
    method: Method = Method()

    @property
    def refuses_chats(self) -> bool:
        return self.method.explain
