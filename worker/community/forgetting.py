"""Takes lines out of a catalog: from its sources and their earlier versions, its segments, models and RNNs."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from core.corpora.catalog import Catalog, Corpus, Source, Version
from core.corpora.channels import Channel
from core.corpora.events import Forgotten, Purged, Revision
from core.text.names import name_key
from worker.changing.building import Builder

RETRAIN_SECONDS = 24 * 3600  # the longest that an RNN outlives a deleted message


def revise(catalog: Catalog, revisions: Sequence[Revision], builder: Builder) -> Counter[str]:
    """Return how many lines each revision changed."""
    changed: Counter[str] = Counter()
    catalog.purges += tuple(one for one in revisions if isinstance(one, Purged) and one not in catalog.purges)
    for corpus in [corpus for corpus in catalog.corpora.values() if corpus.chat or any(s.chat for s in corpus.kept)]:
        everywhere = [revision for revision in revisions if revision.scope.channel is None]
        sifted = {}
        for source in (source for source in corpus.kept if source.chat):
            sifted[source], counts = builder.sifted(source, everywhere)
            changed += counts
        new = with_sources(corpus, sifted)
        catalog.put(corpus.name, builder.modelled(new) if new.sources != corpus.sources else new)
        for channel in corpus.channels:
            changed += _revise_channel(catalog, name_key(corpus.name), channel, revisions, builder)
    return changed


def forget(catalog: Catalog, event: Forgotten, builder: Builder) -> bool:
    """Say whether any of it was there."""
    before = catalog.blobs
    for corpus in list(catalog.corpora.values()):
        whole = name_key(corpus.name) == name_key(event.corpus or "")
        gone = {one for one in corpus.kept if one.chat and (whole or one.file_digest in event.digests)}
        new = with_sources(corpus, dict.fromkeys(gone))
        for channel in event.channels:
            new = new.with_channel(channel, None)
        catalog.put(corpus.name, builder.modelled(new) if new.sources != corpus.sources else new)
    return catalog.blobs != before


def with_sources(corpus: Corpus, changes: Mapping[Source, Source | None]) -> Corpus:
    """Replace or remove sources in every version, so that no rollback brings the old ones back."""

    def changed(sources: tuple[Source, ...]) -> tuple[Source, ...]:
        return tuple(filter(None, (changes.get(source, source) for source in sources)))

    sources = changed(corpus.sources)
    history: list[Version] = []
    for version in reversed(corpus.history):  # one that would now change nothing is no step to take
        if changed(version.sources) != (history[0].sources if history else sources):
            history.insert(0, replace(version, sources=changed(version.sources)))
    return replace(corpus, sources=sources, history=tuple(history))


def _revise_channel(
    catalog: Catalog, key: str, channel: Channel, revisions: Sequence[Revision], builder: Builder
) -> Counter[str]:
    segments, changed = [], Counter[str]()
    for segment in channel.segments:
        reaching = [one for one in revisions if one.scope.reaches(channel.room.id, segment.first, segment.last)]
        left, counts = builder.sifted(segment, reaching)
        segments += [left] if left else []
        changed += counts
    catalog.corpora[key] = catalog.corpora[key].with_channel(
        channel.room.id, replace(channel, segments=tuple(segments))
    )
    for revision in revisions:
        if revision.id in changed:
            _unteach(catalog, key, channel, revision)
    return changed


def _unteach(catalog: Catalog, key: str, channel: Channel, revision: Revision) -> None:
    def saw(seen: tuple[str, ...], until: float | None) -> bool:
        return channel.fingerprint in seen and (until is None or revision.scope.since <= until)

    if (lesson := catalog.lessons.get(key)) and saw(lesson.seen, lesson.until):
        catalog.restart_lesson(key)
    if (rnn := catalog.rnns.get(key)) and saw(rnn.seen, rnn.until):
        if revision.urgent:
            catalog.retire_rnn(key)
        else:
            catalog.rnns[key] = replace(rnn, due=rnn.due or time.time() + RETRAIN_SECONDS)
