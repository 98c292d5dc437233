"""`!tokens` and `!score`, and the choice of n-gram that `!score` and `!predict` share."""

from typing import ClassVar

from msgspec import Struct

from core.jobs import TOOLS, VoiceJob, VoiceResult

KNESER_NEY = "kneser-ney"
ADDED = {"none": 0, "add-one": 1}  # to each count, by the other smoothings


class Method(Struct, frozen=True, omit_defaults=True):
    order: int | None = None  # tokens of context
    smoothing: str = KNESER_NEY
    explain: bool = False


class Tokens(VoiceResult):
    rows: list[tuple[str, int]]  # each token with its count in the voice, or each piece with its id
    tokens: int  # in the text, or else in the voice
    types: int


class Scored(VoiceResult):
    rows: list[tuple[str, float]]  # each token with its probability
    working: tuple[str, ...] = ()


class Tokenize(VoiceJob[Tokens], kw_only=True):
    default_queue: ClassVar[str] = TOOLS

    @property
    def needs_words(self) -> bool:
        return False


class Score(VoiceJob[Scored], kw_only=True):
    default_queue: ClassVar[str] = TOOLS
    method: Method = Method()

    @property
    def refuses_chats(self) -> bool:
        return True
