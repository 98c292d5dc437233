"""The jobs that the bot sends to workers, and their results. Base types are here; each feature has a module."""

from typing import ClassVar

from msgspec import Struct

from core.corpora.members import Member
from core.engines.specs import DEVICE_QUEUES, ENGINES, MARKOV
from core.text.censor import Censor

SPEAK, TOOLS, BUILD = MARKOV.queue, "tools", "build"
QUEUES = (SPEAK, TOOLS, BUILD, *DEVICE_QUEUES)
TASK = "bray.run"
CANCELLED = "That job was cancelled, and changed nothing."


class Result(Struct, tag=True, omit_defaults=True):
    pass


class Progress(Result):
    step: str
    done: float  # from 0 to 1


class Refused(Result):
    message: str
    not_yet: bool = False  # see `core.errors.NotYet`


class Crashed(Result):
    """The job hit a bug. The worker's log has it under the job's id."""


class NeedsRebuild(Result):
    """A model is damaged or out of date. The job can be sent again once it is rebuilt from its lines."""

    space: str
    model: str


class Done(Result):
    message: str
    corpus_deleted: bool = False


class VoiceResult(Result, kw_only=True):
    """The result of a `VoiceJob`. `worker.corpus.loaded_voice` fills in these fields."""

    voice: str = ""
    path: str = ""
    engine: str = ""  # the one that ran the job
    chat: bool = False  # the voice is made of real people's messages
    imitation: bool = False  # of a member
    preferred: str | None = None  # an engine to ask next; this Markov result is the fallback if that engine is late


class Origin(Struct, frozen=True, array_like=True):
    space: str
    channels: tuple[str, ...]  # the channel, then its parent if it is a thread
    voice: str | None = None  # the default that an admin chose
    censor: Censor = Censor()
    members: tuple[Member, ...] = ()  # members named in the request who agree to be imitated
    user: str | None = None  # who asks for a change
    admin: bool = False  # whether that user is an admin


class Job[R: Result](Struct, tag=True, omit_defaults=True):
    default_queue: ClassVar[str] = SPEAK
    origin: Origin

    @property
    def kind(self) -> str:
        """The job's tag. Metrics are labelled with it, so a class that is renamed pins its old one."""
        return str(self.__struct_config__.tag)

    @property
    def queue(self) -> str:
        return self.default_queue


class VoiceJob[V: VoiceResult](Job[V], kw_only=True):
    """A job for one voice. It goes to a Markov worker first, and then to another engine if that one is preferred."""

    speaks: ClassVar[bool] = False  # the job generates lines, so it may imitate a member and may use any one segment
    text: str = ""  # a voice, words or both; only words if `voice` is given
    voice: str | None = None  # "" is the default voice
    engine: str | None = None  # the engine that the user asked for
    seed: int | None = None
    run_on: str = MARKOV.name  # the engine that runs this job
    persona: str = ""  # an admin's description of the voice; set only once the voice is known

    @property
    def queue(self) -> str:
        return self.default_queue if self.run_on == MARKOV.name else ENGINES[self.run_on].queue

    @property
    def converses(self) -> bool:
        """Whether the job is for the transformer unless it names an engine."""
        return False

    @property
    def refuses_chats(self) -> bool:
        """Whether the job could give away what real people wrote, or is made to be passed on."""
        return False

    @property
    def needs_words(self) -> bool:
        """Whether the job needs words.

        If so, a text that is only a voice's name is read as words for the default voice.
        """
        return True


class Change[R: Result](Job[R]):
    """A job that changes a space. It is listed by `!jobs`, and sent again if its worker dies."""

    default_queue: ClassVar[str] = BUILD
    corpus: str
