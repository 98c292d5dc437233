"""The job that generates lines, for `!speak` and for replies."""

from typing import ClassVar

from core.jobs import VoiceJob, VoiceResult
from core.lines import Line
from core.style import Style


class Spoken(VoiceResult):
    lines: list[str]
    prompt: str = ""
    unknown: tuple[str, ...] = ()  # words of the prompt that the corpus lacks
    meant: str | None = None  # a voice spelled like the first of them
    quoted: bool = False
    handle: str = ""  # for a `sample`: the shortest name that finds the voice
    recent: bytes = b""  # to send with the channel's next job
    heard: str = ""  # the message that was answered, without the voice's name
    working: tuple[str, ...] = ()  # rows, for `explain`


class Speak(VoiceJob[Spoken], kw_only=True):
    speaks: ClassVar[bool] = True
    style: Style = Style()
    count: int = 1
    seed: int | None = None
    sample: bool = False  # for the report of a `!train`
    answer: bool = False  # `text` is a chat message; reply on its topic
    recent: bytes = b""  # hashes of the channel's recent lines: see `core.index.recent`
    history: tuple[Line, ...] | None = None  # what was said before `text`; None if this is no conversation
    cue: str = ""  # in a scene, the line to answer if there is no `text`
    subject: str = ""  # of a scene
    today: bool = False  # it is a line of the day
    explain: bool = False

    @property
    def refuses_chats(self) -> bool:
        return self.today or self.explain

    @property
    def converses(self) -> bool:
        return self.history is not None

    @property
    def needs_words(self) -> bool:
        return self.style.about
