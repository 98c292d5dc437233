"""Drops real people's lines that are damaged in the store, so that the rest can still be erased and rebuilt."""

import logging

from msgspec.structs import replace

from core.corpora.catalog import Catalog
from core.store.blobs import Missing
from core.store.codec import Damaged
from core.store.store import Outcome
from worker.corpus.building import Builder
from worker.corpus.removal import with_sources

log = logging.getLogger(__name__)


def drop_unreadable(builder: Builder, space: str) -> None:
    """Drop unreadable sources and segments from corpora that hold chats, since nothing can be erased from them."""

    def readable(blob: str) -> bool:
        try:
            builder.store.read(blob)
        except Damaged, Missing:
            return False
        return True

    def change(catalog: Catalog) -> Outcome:
        for key, corpus in list(catalog.corpora.items()):
            if not (corpus.chat or any(source.chat for source in corpus.all_sources)):
                continue
            blobs = [source.blob for source in corpus.all_sources] + [segment.blob for segment in corpus.segments]
            if not (lost := {blob for blob in blobs if not readable(blob)}):
                continue
            log.warning("Some lines in %s are damaged or missing, and go so that the rest can be looked after.", space)
            channels = tuple(
                replace(channel, segments=tuple(one for one in channel.segments if one.blob not in lost))
                for channel in corpus.channels
            )
            gone = (one for one in corpus.all_sources if one.blob in lost)
            left = with_sources(replace(corpus, channels=channels), dict.fromkeys(gone))
            catalog.put(corpus.name, left if left.sources == corpus.sources else builder.with_new_model(left))
            catalog.invalidate(key)
        return Outcome(rewrite_aof=True)

    builder.store.update(space, change)
