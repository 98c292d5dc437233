"""`!spin`."""

from typing import ClassVar

from core.jobs import TOOLS, VoiceJob, VoiceResult

LONGEST_SPIN = 40_000  # characters


class Spun(VoiceResult):
    text: str
    words: int
    changed: int
    wanted: int
    unknown: dict[str, list[str]]
    meant: str | None = None


class Spin(VoiceJob[Spun], kw_only=True):
    default_queue: ClassVar[str] = TOOLS
    rate: float
    seed: int
    window: tuple[int, int] | None = None
    diff: bool = False
    file: tuple[str, bytes] | None = None  # a name and content, to spin instead of `text`
    replied: str = ""  # what to spin if `text` is only a voice
    with_model: bool = False  # the transformer runs on this host's workers, so it can score words

    @property
    def converses(self) -> bool:
        return self.with_model and not self.window

    @property
    def needs_words(self) -> bool:
        return False
