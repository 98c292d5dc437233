"""The job behind `!stats`."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from core.jobs.stats import GetStats, Stats, WordCounts
from core.text.censor import Censor
from core.tools.perplexity import HeldOut
from core.tools.vocabulary import Vocabulary
from core.tools.word_counts import VoiceWords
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


def get_stats(job: GetStats, context: Context) -> Stats:
    runtime, censor, loader = context.runtime, job.origin.censor, Loader(context.runtime, job.origin.space)
    loaded = load_voice(runtime, job.origin, job.voice)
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


def _word_counts(loaded: LoadedVoice, speaker: int | None, censor: Censor, most: int) -> WordCounts:
    def count() -> VoiceWords:
        return VoiceWords(loaded.index, speaker, loaded.cached("vocabulary", lambda: Vocabulary(loaded.index)))

    words = loaded.cached(("word counts", speaker), count)
    shown = (word for word in words.signature if len(word) <= _LONGEST and showable(word, censor))
    return WordCounts(words.tokens, words.types, words.once, list(islice(shown, most)))
