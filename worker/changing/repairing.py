"""Rebuilds a damaged or outdated model from its lines, and lets go of lines that are damaged themselves."""

import logging

from msgspec.structs import replace

from core.corpora.catalog import Catalog
from core.jobs import Done
from core.jobs.changes import Repair
from core.store.blobs import Missing
from core.store.codec import Damaged
from core.store.store import Outcome
from worker.changing.building import Builder
from worker.community.forgetting import with_sources
from worker.context import Context

log = logging.getLogger(__name__)


def repair(job: Repair, context: Context) -> Done:
    def change(catalog: Catalog) -> None:
        for key, corpus in catalog.corpora.items():
            catalog.corpora[key] = builder.remodelled(corpus, lambda blob: blob == job.model)
            if (lesson := catalog.lessons.get(key)) and job.model in (lesson.model, lesson.checkpoint):
                catalog.restart_lesson(key)
            if (rnn := catalog.rnns.get(key)) and job.model in (rnn.weights, rnn.picture):
                catalog.retire_rnn(key)

    with Builder(context.shop.store, shrinks=True) as builder:
        context.shop.store.update(job.place.space, change)
    return Done("")


def drop_unreadable(builder: Builder, space: str) -> None:
    """From the corpora that hold real people's lines. Nothing can be erased from a part that cannot be read."""

    def readable(blob: str) -> bool:
        try:
            builder.store.read(blob)
        except (Damaged, Missing):
            return False
        return True

    def change(catalog: Catalog) -> Outcome:
        for key, corpus in list(catalog.corpora.items()):
            if not (corpus.chat or any(source.chat for source in corpus.kept)):
                continue
            blobs = [source.blob for source in corpus.kept] + [segment.blob for segment in corpus.segments]
            if not (lost := {blob for blob in blobs if not readable(blob)}):
                continue
            log.warning("Some lines in %s are damaged or missing, and go so that the rest can be looked after.", space)
            channels = tuple(
                replace(channel, segments=tuple(one for one in channel.segments if one.blob not in lost))
                for channel in corpus.channels
            )
            gone = (one for one in corpus.kept if one.blob in lost)
            left = with_sources(replace(corpus, channels=channels), dict.fromkeys(gone))
            catalog.put(corpus.name, left if left.sources == corpus.sources else builder.modelled(left))
            if key in catalog.lessons:
                catalog.restart_lesson(key)
            if key in catalog.rnns:
                catalog.retire_rnn(key)
        return Outcome(scrub=True)

    builder.store.update(space, change)
