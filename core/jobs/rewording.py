"""`!predict` and `!spin`."""

from typing import ClassVar

from msgspec import Struct

from core.jobs import TOOLS, VoiceJob, VoiceResult

LONGEST_SPIN = 40_000  # characters


class Guess(Struct, array_like=True):
    word: str
    probability: float


class Predicted(VoiceResult):
    guesses: list[list[Guess]]  # for each blank, or else for the end of the text
    unknown: dict[str, list[str]]  # words that the corpus lacks, with some that are spelled like them
    meant: str | None = None  # a voice spelled like the first word
    picture: bytes = b""


class Spun(VoiceResult):
    text: str
    words: int
    changed: int
    wanted: int
    unknown: dict[str, list[str]]
    meant: str | None = None


class Predict(VoiceJob[Predicted], kw_only=True):
    default_queue: ClassVar[str] = TOOLS
    tree: bool = False


class Spin(VoiceJob[Spun], kw_only=True):
    default_queue: ClassVar[str] = TOOLS
    rate: float
    seed: int
    window: tuple[int, int] | None = None
    diff: bool = False
    file: tuple[str, bytes] | None = None  # a name and content, to spin instead of `text`
    replied: str = ""  # what to spin if `text` is only a voice

    @property
    def needs_words(self) -> bool:
        return False


Jobs = Predict | Spin
Results = Predicted | Spun
