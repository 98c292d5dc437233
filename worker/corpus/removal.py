"""Removes lines from a catalog: from sources and their earlier versions, segments, indexes and trained models."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from core.corpora.catalog import Catalog, Corpus, Source, Version
from core.corpora.channels import Channel
from core.corpora.events import Forgotten, Purged, Removal
from core.text.names import name_key
from worker.corpus.building import Builder


def remove_lines(catalog: Catalog, removals: Sequence[Removal], builder: Builder, grace: float = 0) -> Counter[str]:
    """Apply removals to every chat in the catalog. Return how many lines each changed, by its id."""
    changed: Counter[str] = Counter()
    catalog.purges += tuple(one for one in removals if isinstance(one, Purged) and one not in catalog.purges)
    for corpus in [
        corpus for corpus in catalog.corpora.values() if corpus.chat or any(s.chat for s in corpus.all_sources)
    ]:
        everywhere = [removal for removal in removals if removal.scope.channel is None]
        filtered = {}
        for source in (source for source in corpus.all_sources if source.chat):
            filtered[source], counts = builder.filtered(source, everywhere)
            changed += counts
        new = with_sources(corpus, filtered)
        catalog.put(corpus.name, builder.with_new_model(new) if new.sources != corpus.sources else new)
        for channel in corpus.channels:
            changed += _remove_from_channel(catalog, name_key(corpus.name), channel, removals, builder, grace)
    return changed


def forget(catalog: Catalog, event: Forgotten, builder: Builder) -> bool:
    """Remove the chat exports and channels that the event names. Return whether anything was removed."""
    before = catalog.blobs
    for corpus in list(catalog.corpora.values()):
        whole = name_key(corpus.name) == name_key(event.corpus or "")
        gone = {one for one in corpus.all_sources if one.chat and (whole or one.file_digest in event.digests)}
        new = with_sources(corpus, dict.fromkeys(gone))
        for channel in event.channels:
            new = new.with_channel(channel, None)
        catalog.put(corpus.name, builder.with_new_model(new) if new.sources != corpus.sources else new)
    return catalog.blobs != before


def with_sources(corpus: Corpus, changes: Mapping[Source, Source | None]) -> Corpus:
    """Replace or remove sources in every version, so that no rollback brings the old ones back."""

    def changed(sources: tuple[Source, ...]) -> tuple[Source, ...]:
        return tuple(filter(None, (changes.get(source, source) for source in sources)))

    sources = changed(corpus.sources)
    history: list[Version] = []
    for version in reversed(corpus.history):  # drop a version if a rollback to it would change nothing
        if changed(version.sources) != (history[0].sources if history else sources):
            history.insert(0, replace(version, sources=changed(version.sources)))
    return replace(corpus, sources=sources, history=tuple(history))


def _remove_from_channel(
    catalog: Catalog, key: str, channel: Channel, removals: Sequence[Removal], builder: Builder, grace: float = 0
) -> Counter[str]:
    segments, changed = [], Counter[str]()
    for segment in channel.segments:
        reaching = [one for one in removals if one.scope.reaches(channel.info.id, segment.first, segment.last)]
        left, counts = builder.filtered(segment, reaching)
        segments += [left] if left else []
        changed += counts
    catalog.corpora[key] = catalog.corpora[key].with_channel(
        channel.info.id, replace(channel, segments=tuple(segments))
    )
    for removal in removals:
        if removal.id in changed:
            catalog.invalidate(key, [channel.fingerprint], removal.scope.since, 0 if removal.urgent else grace)
    return changed
