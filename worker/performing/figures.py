"""The job behind `!stats`."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from core.jobs.figures import Describe, Figures, Tally
from core.text.censor import Censor
from core.tools.census import Census
from core.tools.held_out import HeldOut
from core.tools.vocabulary import Vocabulary
from core.tools.words import showable
from worker.context import Context
from worker.performing.listing import summary
from worker.performing.loading import Loader
from worker.performing.roles import Role, role_of

_SPEAKERS = 5
_SIGNATURE, _SHORT_SIGNATURE = 10, 5  # words
_LONGEST = 24  # characters of one, so that the reply fits in a message


class _Size(NamedTuple):
    stored: int
    nbytes: int = 100  # of this record, for the cache


def describe(job: Describe, context: Context) -> Figures:
    shop, censor, loader = context.shop, job.place.censor, Loader(context.shop, job.place.space)
    role = role_of(shop, job.place, job.voice)
    voice = role.voice
    corpus, rnn = voice.corpus, voice.rnn

    def part(blob: str) -> Role:
        return replace(role, model=loader.model(voice, blob), blob=blob)

    def size(blob: str) -> int:
        return shop.cache.get((blob, "size"), lambda: _Size(len(loader.read(voice, blob)))).stored

    if role.speaker is not None:
        speakers = {voice.name: _tally(role, role.speaker, censor, _SIGNATURE)}
    else:  # only the files' model has speakers
        main = enumerate(corpus.prominent[:_SPEAKERS])
        speakers = {one.name: _tally(part(corpus.model), number, censor, _SHORT_SIGNATURE) for number, one in main}
    largest = part(corpus.models[0][0])
    held_out = None if rnn else largest.kept("held out", lambda: HeldOut(largest.model))
    return Figures(
        corpus=summary(corpus, shared=voice.shared, everyone=True),
        tally=_tally(largest, None, censor, _SIGNATURE),
        parts=len(corpus.models),
        speaker=None if voice.speaker is None else corpus.speakers[voice.speaker],
        speakers=speakers,
        markov_bytes=sum(size(blob) for blob, _ in corpus.models),
        perplexity=held_out.perplexity if held_out else None,
        measured_share=held_out.share if held_out else 1,
        rnn=rnn,
        rnn_bytes=size(rnn.weights) if rnn else 0,
        current=rnn is not None and set(rnn.seen) == set(corpus.fingerprints),
        picture=shop.store.read(rnn.picture) if rnn else b"",
    )


def _tally(role: Role, speaker: int | None, censor: Censor, most: int) -> Tally:
    def count() -> Census:
        return Census(role.model, speaker, role.kept("vocabulary", lambda: Vocabulary(role.model)))

    census = role.kept(("census", speaker), count)
    shown = (word for word in census.signature if len(word) <= _LONGEST and showable(word, censor))
    return Tally(census.tokens, census.types, census.once, list(islice(shown, most)))
