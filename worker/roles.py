"""Finds the voice and the model that a job is for."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, TypeVar

from core.corpora.voices import Stage, Voice
from core.errors import Refusal
from core.jobs import Perform, Place, V
from core.markov.model import Markov
from core.text.tokens import tokenize
from worker.cache import Sized
from worker.context import Context, Workshop

if TYPE_CHECKING:
    from core.rnn.speech import RnnSpeech

J = TypeVar("J", bound=Perform[Any])
T = TypeVar("T", bound=Sized)


@dataclass(frozen=True)
class Role:
    shop: Workshop
    stage: Stage
    voice: Voice
    words: str  # what is left of the job's text once the voice is taken off
    model: Markov
    speaker: int | None  # the voice's number in `model`
    blob: str  # the model's
    rnn: "RnnSpeech | None" = None  # only on an RNN worker

    def kept(self, what: Hashable, build: Callable[[], T]) -> T:
        """Something that is worked out from the model once, and leaves the cache when the model or the RNN does."""
        weights = self.voice.rnn.weights if self.rnn and self.voice.rnn else None
        return self.shop.cache.get((self.blob, weights, what), build)

    def synonyms(self) -> list[list[str]]:
        """The groups from `!train --synonyms`. Reading them takes a while, so use `kept`."""
        return []


def performing(handler: Callable[[J, Role], V]) -> Callable[[J, Context], V]:
    """Give a handler its job's role, and say in its result whose it is."""

    @wraps(handler)
    def run(job: J, context: Context) -> V:
        role = _cast(job, context.shop)
        result, rnn = handler(job, role), role.voice.rnn
        result.voice, result.path = role.voice.name, role.voice.path
        result.ask_rnn = bool(rnn and not job.by_rnn and (job.engine == "rnn" or (job.engine is None and rnn.better)))
        return result

    return run


def role_of(shop: Workshop, place: Place, name: str | None) -> Role:
    """The Markov role of the voice with this whole name, or of the default."""
    stage = shop.stage(place)
    voice = stage.named(name) if name else stage.default
    return Role(shop, stage, voice, "", load_model(shop, voice), voice.speaker, voice.corpus.model)


def _cast(job: Perform[Any], shop: Workshop) -> Role:
    stage, model_of = shop.stage(job.place), partial(load_model, shop)
    if job.voice is not None:
        voice, words = stage.named(job.voice) if job.voice else stage.default, job.text
    else:
        voice, words = stage.resolve(job.text, lambda voice, word: model_of(voice).frequency(tokenize(word)[0]))
        if job.needs_words and not words and "/" not in job.text:
            voice, words = stage.default, job.text
    model = model_of(voice)
    rnn = _load_rnn(shop, voice, model) if job.by_rnn else None
    return Role(shop, stage, voice, words, model, voice.speaker, voice.corpus.model, rnn)


def load_model(shop: Workshop, voice: Voice) -> Markov:
    blob = voice.corpus.model
    return shop.cache.get((blob,), lambda: Markov.from_bytes(shop.store.read(blob)))


def _load_rnn(shop: Workshop, voice: Voice, model: Markov) -> "RnnSpeech":
    from core.rnn.hardware import find_hardware
    from core.rnn.speech import RnnSpeech

    rnn, corpus = voice.rnn, voice.corpus
    if not rnn:
        raise Refusal(f"The RNN of {corpus.name} has just been removed.")

    def load() -> RnnSpeech:
        names = [speaker.name for speaker in corpus.speakers]
        return RnnSpeech(shop.store.read(rnn.weights), model, names, corpus.aliases, find_hardware(shop.setup.device))

    return shop.cache.get((rnn.weights, corpus.model), load)
