"""Finds the voice and the model that a job is for."""

import random
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

from core.corpora.voices import Voice, VoiceResolver
from core.errors import Refusal
from core.index.suffix_index import SuffixIndex
from core.jobs import Origin, VoiceJob, VoiceResult
from core.text.tokens import tokenize
from worker.corpus.building import Builder
from worker.corpus.loading import Loader
from worker.runtime.cache import Sized
from worker.runtime.context import Context, Runtime

if TYPE_CHECKING:
    from core.engines.rnn.speech import RnnSpeech


@dataclass(frozen=True)
class LoadedVoice:
    runtime: Runtime
    resolver: VoiceResolver
    voice: Voice
    words: str  # what is left of the job's text once the voice is taken off
    model: SuffixIndex
    speaker: int | None  # the voice's number in `model`
    blob: str  # the model's
    rnn: RnnSpeech | None = None  # only on an RNN worker

    def cached[T: Sized](self, what: Hashable, build: Callable[[], T]) -> T:
        """Something that is worked out from the model once, and leaves the cache when the model or the RNN does."""
        weights = self.voice.rnn.weights if self.rnn and self.voice.rnn else None
        synonyms = (source.blob for source in self.voice.corpus.sources if source.synonyms)
        return self.runtime.cache.get(
            (self.blob, weights, *synonyms, self.voice.member and self.voice.member.id, what), build
        )

    def synonyms(self) -> list[list[str]]:
        """The groups from `!train --synonyms`. Reading them takes a while, so use `kept`."""
        lists = (
            Builder(self.runtime.store).lines(source.blob) for source in self.voice.corpus.sources if source.synonyms
        )
        return [line.text.split(", ") for lines in lists for line in lines]


def with_loaded_voice[J: VoiceJob[Any], V: VoiceResult](
    handler: Callable[[J, LoadedVoice], V],
) -> Callable[[J, Context], V]:
    """Give a handler its job's role, and say in its result whose it is."""

    @wraps(handler)
    def run(job: J, context: Context) -> V:
        loaded = _load_for(job, context.runtime)
        result, voice = handler(job, loaded), loaded.voice
        result.voice, result.path, result.imitation = voice.name, voice.path, voice.member is not None
        # The RNN goes with the largest model, and another is chosen only for words which that one lacks.
        result.ask_rnn = (
            _wants_rnn(job, voice)
            and not job.by_rnn
            and (voice.speaker is not None or loaded.blob == voice.corpus.models[0][0])
        )
        return result

    return run


def load_voice(runtime: Runtime, origin: Origin, name: str | None) -> LoadedVoice:
    """The Markov role of the voice with this whole name, or of the default."""
    resolver = runtime.resolver(origin)
    voice = resolver.named(name) if name else resolver.default
    return LoadedVoice(runtime, resolver, voice, "", *Loader(runtime, origin.space).choose(voice, resolver, "", None))


def _load_for(job: VoiceJob[Any], runtime: Runtime) -> LoadedVoice:
    resolver, loader = runtime.resolver(job.origin), Loader(runtime, job.origin.space)
    if job.voice is not None:
        voice, words = resolver.named(job.voice) if job.voice else resolver.default, job.text
    else:
        voice, words = resolver.resolve(job.text, partial(_uses, loader))
        if job.needs_words and not words and "/" not in job.text and not voice.member:
            voice, words = resolver.default, job.text
    if voice.member and not job.speaks:
        raise Refusal("A member's voice is only for !speak and !scene. Name a corpus instead.")
    if voice.member and words and not voice.member.asking:
        raise Refusal(f"I put no words in a member's mouth. For a line of their own: !speak {voice.path}")
    chance = (
        (random if job.seed is None else random.Random(job.seed)).random()
        if job.speaks and not _wants_rnn(job, voice)
        else None
    )
    loaded = LoadedVoice(runtime, resolver, voice, words, *loader.choose(voice, resolver, words, chance))
    return replace(loaded, rnn=loader.rnn(voice, loaded.model, loaded.blob)) if job.by_rnn else loaded


def _uses(loader: Loader, voice: Voice, word: str) -> int:
    return loader.model(voice, voice.corpus.models[0][0]).frequency(tokenize(word)[0]) if voice.corpus.models else 0


def _wants_rnn(job: VoiceJob[Any], voice: Voice) -> bool:
    return bool(voice.rnn and (job.engine == "rnn" or (job.engine is None and voice.rnn.better)))
