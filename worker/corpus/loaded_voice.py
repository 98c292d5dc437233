"""Resolves the voice that a job names, and loads its index."""

import random
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any

from core.corpora.voices import Voice, VoiceResolver
from core.engines.api import Engine, Sized
from core.engines.specs import ENGINES, MARKOV, TRANSFORMER
from core.errors import Refusal
from core.index.suffix_index import SuffixIndex
from core.jobs import Origin, VoiceJob, VoiceResult
from core.text.tokens import tokenize
from worker.corpus.building import Builder
from worker.corpus.loading import Loader
from worker.runtime.context import Context, Runtime


@dataclass(frozen=True)
class LoadedVoice:
    """A job's voice, with its index and its engine. To the engine it is a `VoiceData`."""

    loader: Loader
    resolver: VoiceResolver
    voice: Voice
    words: str  # what is left of the job's text once the voice is taken off
    index: SuffixIndex
    speaker: int | None  # the voice's number in `index`
    blob: str  # the id of the index's blob
    engine_name: str = MARKOV.name

    @property
    def engine(self) -> Engine:
        if not (engine := self.loader.runtime.engine(self.engine_name)):
            raise Refusal(f"The {ENGINES[self.engine_name].label} is not available here.")
        return engine

    @property
    def speakers(self) -> list[str]:
        return [self.voice.name] if self.voice.member else [speaker.name for speaker in self.voice.corpus.speakers]

    @property
    def title(self) -> str:
        return self.voice.corpus.name

    @property
    def aliases(self) -> dict[str, str]:
        return self.voice.corpus.aliases

    @property
    def chat(self) -> bool:
        return self.voice.corpus.chat

    def weights(self) -> bytes | None:
        return self.loader.read(self.voice, self._weights_blob) if self._weights_blob else None

    def cached[T: Sized](self, key: Hashable, build: Callable[[], T]) -> T:
        """Cache a value derived from the voice. The key has the voice's blob ids, so freeing a blob evicts it."""
        synonyms = (source.blob for source in self.voice.corpus.sources if source.synonyms)
        member = self.voice.member and self.voice.member.id
        return self.loader.runtime.cache.get((self.blob, self._weights_blob, *synonyms, member, key), build)

    @property
    def _weights_blob(self) -> str | None:
        trained = self.voice.trained
        return trained.weights if trained and trained.engine == self.engine_name else None

    def synonyms(self) -> list[list[str]]:
        """Read the groups from `!train --synonyms`. This is slow, so call it through `cached`."""
        lists = (
            Builder(self.loader.runtime.store).lines(source.blob)
            for source in self.voice.corpus.sources
            if source.synonyms
        )
        return [line.text.split(", ") for lines in lists for line in lines]


def with_loaded_voice[J: VoiceJob[Any], V: VoiceResult](
    handler: Callable[[J, LoadedVoice], V],
) -> Callable[[J, Context], V]:
    """Decorate a handler to receive its job's `LoadedVoice`, and fill in the voice's fields of its result."""

    @wraps(handler)
    def run(job: J, context: Context) -> V:
        loaded = _load_for(job, context.runtime)
        result, voice = handler(job, loaded), loaded.voice
        result.voice, result.path, result.imitation = voice.name, voice.path, voice.member is not None
        result.engine, result.chat = job.run_on, loaded.chat
        # A trained model belongs to the largest index. A smaller one was chosen only for words that the largest lacks.
        if (
            job.run_on == MARKOV.name
            and (preferred := preferred_engine(voice, job.engine, job.converses)) != MARKOV.name
        ):
            result.preferred = (
                preferred if voice.speaker is not None or loaded.blob == voice.corpus.models[0][0] else None
            )
        return result

    return run


def preferred_engine(voice: Voice, asked: str | None, converses: bool = False) -> str:
    """Return the engine that was asked for, if it can serve this voice; by default, the one that measures best."""
    trained = voice.trained
    if asked is None and converses and not voice.corpus.chat:
        return TRANSFORMER.name
    if asked is None:
        return trained.engine if trained and trained.better else MARKOV.name
    if ENGINES[asked].train_queue:
        return asked if trained and trained.engine == asked else MARKOV.name
    return MARKOV.name if voice.corpus.chat else asked  # real people's messages never reach a pretrained model


def refuse_chat(voice: Voice) -> None:
    if voice.corpus.chat:
        raise Refusal(
            f"{voice.name} is made of real people's messages, so that is not allowed. "
            "Name a voice from a script or a book: !voices lists them."
        )


def load_voice(runtime: Runtime, origin: Origin, name: str | None) -> LoadedVoice:
    """Load the voice with this exact name, or the default voice, for the Markov engine."""
    resolver, loader = runtime.resolver(origin), Loader(runtime, origin.space)
    voice = resolver.named(name) if name else resolver.default
    return LoadedVoice(loader, resolver, voice, "", *loader.choose(voice, resolver, "", None))


def _load_for(job: VoiceJob[Any], runtime: Runtime) -> LoadedVoice:
    resolver, loader = runtime.resolver(job.origin), Loader(runtime, job.origin.space)
    if job.voice is not None:
        voice, words = resolver.named(job.voice) if job.voice else resolver.default, job.text
    else:
        voice, words = resolver.resolve(
            job.text, partial(_word_frequency, loader), strict=job.speaks and not (job.needs_words or job.converses)
        )
        if job.needs_words and not words and "/" not in job.text and not voice.member:
            voice, words = resolver.default, job.text
    if job.refuses_chats:
        refuse_chat(voice)
    if voice.member and not job.speaks:
        raise Refusal("A member's voice is only for !speak and !scene. Name a corpus instead.")
    if voice.member and words and not voice.member.asking:
        raise Refusal(f"I put no words in a member's mouth. For a line of their own: !speak {voice.path}")
    chance = (
        (random if job.seed is None else random.Random(job.seed)).random()
        if job.speaks and preferred_engine(voice, job.engine, job.converses) == MARKOV.name
        else None
    )
    engine = job.run_on
    if engine != MARKOV.name and preferred_engine(voice, engine) != engine:  # its model was removed since the first job
        raise Refusal(f"{voice.name} has no {ENGINES[engine].label}.")
    return LoadedVoice(loader, resolver, voice, words, *loader.choose(voice, resolver, words, chance), engine)


def _word_frequency(loader: Loader, voice: Voice, word: str) -> int:
    return loader.model(voice, voice.corpus.models[0][0]).frequency(tokenize(word)[0]) if voice.corpus.models else 0
