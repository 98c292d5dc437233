"""The job behind `!stats`."""

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from core.errors import Refusal
from core.jobs.stats import Comparison, GetStats, Side, Stats, WordCounts
from core.text.censor import Censor
from core.tools.perplexity import HeldOut
from core.tools.vocabulary import Vocabulary
from core.tools.word_counts import VoiceWords, WordUses
from core.tools.words import showable
from worker.corpus.loaded_voice import LoadedVoice, load_voice
from worker.corpus.loading import Loader
from worker.corpus.summary import summary
from worker.runtime.context import Context

_SPEAKERS = 5
_SIGNATURE, _SHORT_SIGNATURE = 10, 5  # words
_LONGEST = 24  # characters of a signature word, so that the reply fits in a message


class _Size(NamedTuple):
    stored: int
    nbytes: int = 100  # of this record, for the cache


def get_stats(job: GetStats, context: Context) -> Stats | Comparison:
    runtime, censor, loader = context.runtime, job.origin.censor, Loader(context.runtime, job.origin.space)
    try:
        loaded = load_voice(runtime, job.origin, job.voice)
    except Refusal:
        if len(voices := runtime.resolver(job.origin).several(job.voice or "")) < 2:
            raise
        if len(voices) > 2:
            raise Refusal("I compare two voices at a time. Try: !stats Donkey Cat") from None
        return _compare([load_voice(runtime, job.origin, voice.path) for voice in voices], censor)
    voice = loaded.voice
    corpus, trained = voice.corpus, voice.trained

    def part(blob: str) -> LoadedVoice:
        return replace(loaded, index=loader.model(voice, blob), blob=blob)

    def size(blob: str) -> int:
        return runtime.cache.get((blob, "size"), lambda: _Size(len(loader.read(voice, blob)))).stored

    if loaded.speaker is not None:
        speakers = {voice.name: _word_counts(loaded, loaded.speaker, censor, _SIGNATURE)}
    else:  # only the files' model has speakers
        main = enumerate(corpus.prominent[:_SPEAKERS])
        speakers = {
            one.name: _word_counts(part(corpus.model), number, censor, _SHORT_SIGNATURE) for number, one in main
        }
    largest = part(corpus.models[0][0])
    held_out = None if trained else largest.cached("held out", lambda: HeldOut(largest.index))
    return Stats(
        corpus=summary(corpus, shared=voice.shared, everyone=True),
        counts=_word_counts(largest, None, censor, _SIGNATURE),
        parts=len(corpus.models),
        speaker=None if voice.speaker is None else corpus.speakers[voice.speaker],
        speakers=speakers,
        markov_bytes=sum(size(blob) for blob, _ in corpus.models),
        perplexity=held_out.perplexity if held_out else None,
        measured_share=held_out.share if held_out else 1,
        trained=trained,
        trained_bytes=size(trained.weights) if trained else 0,
        current=trained is not None and set(trained.seen) == set(corpus.fingerprints),
        picture=runtime.store.read(trained.picture) if trained else b"",
    )


def _compare(pair: list[LoadedVoice], censor: Censor) -> Comparison:
    uses = [one.cached(("word uses", one.speaker), partial(WordUses, one.index, one.speaker)) for one in pair]
    sides = []
    for loaded, own, other in zip(pair, uses, reversed(uses), strict=True):
        voice, (signature, shared) = loaded.voice, own.against(other)
        lines = voice.corpus.all_lines if voice.speaker is None else voice.corpus.speakers[voice.speaker].lines
        counts = _word_counts(loaded, loaded.speaker, censor, 0)
        counts = WordCounts(counts.tokens, counts.types, counts.once, _shown(signature, censor, _SIGNATURE))
        sides.append(
            Side(voice.path if pair[0].voice.name == pair[1].voice.name else voice.name, lines, voice.words, counts)
        )
    return Comparison((sides[0], sides[1]), shared)


def _shown(words: list[str], censor: Censor, most: int) -> list[str]:
    return list(islice((word for word in words if len(word) <= _LONGEST and showable(word, censor)), most))


def _word_counts(loaded: LoadedVoice, speaker: int | None, censor: Censor, most: int) -> WordCounts:
    def count() -> VoiceWords:
        return VoiceWords(loaded.index, speaker, loaded.cached("vocabulary", lambda: Vocabulary(loaded.index)))

    words = loaded.cached(("word counts", speaker), count)
    return WordCounts(words.tokens, words.types, words.once, _shown(words.signature, censor, most))
