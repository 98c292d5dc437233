"""Applies the current privacy rules to a space that an earlier release stored, before anything reads or changes it."""

import contextlib

from msgspec.structs import replace

from core.corpora.catalog import VERSION, Catalog, Corpus, Source
from core.corpora.events import Exclusions, Purged
from core.readers.stored_chats import as_chat
from core.store.blobs import Missing
from core.store.codec import Damaged
from core.store.snapshot import Snapshot
from core.store.store import Outcome, Store
from worker.corpus.building import Builder
from worker.corpus.removal import remove_lines, with_sources
from worker.corpus.unreadable import drop_unreadable


def upgrade(store: Store, space: str) -> None:
    """Protect chats that were learned as prose, apply each purge to the whole space, and rebuild chats' models."""
    if store.catalog(space).version >= VERSION:
        return

    def change(catalog: Catalog) -> Outcome | None:
        if catalog.version >= VERSION:  # another worker was quicker
            return None
        outdated = catalog.blobs
        for corpus in list(catalog.corpora.values()):
            catalog.put(corpus.name, _with_chats_protected(corpus, builder))
        ledger = Snapshot(store, space).space_data().ledger
        catalog.purges = tuple(erasure for erasure in ledger if isinstance(erasure, Purged))
        if catalog.purges:
            remove_lines(catalog, [Exclusions.by({}, catalog.purges)], builder)
        for key, corpus in catalog.corpora.items():
            if corpus.chat:
                catalog.corpora[key] = builder.with_rebuilt_models(corpus, outdated.__contains__)
        catalog.version = VERSION
        return Outcome(rewrite_aof=catalog.blobs != outdated)

    with Builder(store, shrinks=True) as builder:
        try:
            store.update(space, change)
        except Damaged, Missing:
            drop_unreadable(builder, space)
            store.update(space, change)


def _with_chats_protected(corpus: Corpus, builder: Builder) -> Corpus:
    chats: dict[Source, Source] = {}
    for source in corpus.all_sources:
        with contextlib.suppress(Damaged, Missing):
            if not (source.chat or source.synonyms) and (lines := as_chat(builder.lines(source.blob), source.format)):
                chats[source] = builder.source(replace(source, chat=True), lines)
    # Stop sharing: the admin's decision did not cover these newly found chats.
    return replace(with_sources(corpus, chats), open=False) if chats else corpus
