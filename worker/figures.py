"""The job behind `!stats`."""

from core.jobs.figures import Describe, Figures
from worker.context import Context
from worker.listing import summary
from worker.roles import role_of


def describe(job: Describe, context: Context) -> Figures:
    role = role_of(context.shop, job.place, job.voice)
    voice = role.voice
    corpus, rnn = voice.corpus, voice.rnn
    return Figures(
        corpus=summary(corpus, shared=voice.shared, everyone=True),
        speaker=None if voice.speaker is None else corpus.speakers[voice.speaker],
        distinct_words=role.model.distinct_words,
        rnn=rnn,
        current=rnn is not None and set(rnn.seen) == set(corpus.fingerprints),
        picture=context.shop.store.read(rnn.picture) if rnn else b"",
    )
