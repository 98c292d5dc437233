"""Read-only jobs that list or look up what a catalog holds."""

from msgspec import Struct

from core.corpora.catalog import Speaker
from core.corpora.channels import Channel
from core.jobs import Job, Result


class CorpusSummary(Struct, frozen=True):
    name: str
    path: str
    shared: bool
    default: bool
    confined: bool
    lines: int
    words: int
    speakers: list[Speaker]

    @property
    def lead(self) -> str:
        """The path of its largest speaker, or its own if it has none."""
        return self.path + (self.speakers[0].name if self.speakers else "")


class Corpora(Result):
    corpora: list[CorpusSummary]


class Found(Result):
    name: str
    path: str
    handle: str  # `name` if that alone resolves to the voice, or else `path`
    rest: str = ""  # what follows the name, for `FindVoice.leading`


class Cast(Result):
    paths: list[str]
    engines: list[str]  # each voice's preferred engine
    names: list[str]


class Names(Result):
    names: list[str]


class Sources(Result):
    corpus: str
    sources: list[tuple[str, str, int]]  # name, format, lines


class Channels(Result):
    channels: list[tuple[str, Channel]]  # each with its corpus


class ListVoices(Job[Corpora]):
    corpus: str | None = None


class FindCast(Job[Cast]):
    text: str  # several voices, one after another
    engine: str | None = None  # the engine that the user asked for
    converses: bool = False  # see `VoiceJob`


class FindVoice(Job[Found]):
    name: str
    leading: bool = False  # other words follow the name


class Suggest(Job[Names]):
    typed: str
    corpora: bool


class ListSources(Job[Sources]):
    corpus: str


class ListChannels(Job[Channels]):
    pass
