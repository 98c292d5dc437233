"""Applies a batch of events to a catalog, rebuilding each segment at most once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from core.corpora.catalog import Catalog, Corpus
from core.corpora.events import Deleted, Event, Exclusions, Forgotten, MessagesAdded, Removal
from core.corpora.members import Consent
from core.lines import Line
from worker.corpus.building import Builder, filter_all
from worker.corpus.removal import forget, remove_lines
from worker.corpus.segments import appended

_REMEMBERED_DELETIONS = 50


class EventApplier:
    def __init__(
        self, catalog: Catalog, builder: Builder, consents: Mapping[str, Consent], has_memory: bool, grace: float = 0
    ) -> None:
        self.catalog, self.builder, self.consents, self.has_memory = catalog, builder, consents, has_memory
        self.grace = grace  # see Catalog.invalidate
        self.changed: Counter[str] = Counter()  # lines changed, by event id
        self._new_lines: dict[str, list[Line]] = defaultdict(list)  # by channel
        self._new_messages: dict[str, set[str | None]] = defaultdict(set)  # their ids, so that none counts twice

    def apply(self, events: Iterable[Event]) -> None:
        removals: list[Removal] = []
        for event in events:
            if isinstance(event, MessagesAdded):
                self._add_messages(event)
            elif isinstance(event, Forgotten):
                self.changed[event.id] += forget(self.catalog, event, self.builder)
            elif isinstance(event, Removal):
                self._remove_from_new(event)
                removals.append(event)
        if removals:
            self.changed += remove_lines(self.catalog, removals, self.builder, self.grace)
        for id, lines in self._new_lines.items():
            if lines and (found := self.catalog.find_channel(id)):
                corpus, channel = found
                segments = appended(channel.segments, lines, self.builder)
                self.catalog.put(corpus.name, corpus.with_channel(id, replace(channel, segments=segments)))

    def _add_messages(self, event: MessagesAdded) -> None:
        if not (found := self.catalog.find_channel(event.info.id)):
            return
        (corpus, channel), id = found, event.info.id
        channel = replace(channel, info=event.info)
        if channel.following if event.after is None else event.after == channel.bookmark:
            if self.has_memory:
                channel = replace(
                    channel, full=False, bookmark=channel.bookmark if event.after is None else event.bookmark
                )
                seen = self._new_messages[id]
                lines = [line for line in event.lines if not (line.message in seen or line.message in channel.deleted)]
                seen.update(line.message for line in lines if line.message)
                self._new_lines[id] += Exclusions.by(self.consents, self.catalog.purges, id).filter(lines)
            elif event.lines:
                channel = replace(channel, full=True, reading=False)
        if event.info.private and (corpus.all_sources or len(corpus.channels) > 1):
            self.catalog.put(corpus.name, corpus.with_channel(id, None))
            corpus = Corpus(self.catalog.free_name(event.info.name), trained=corpus.trained)
        self.catalog.put(corpus.name, corpus.with_channel(id, channel))

    def _remove_from_new(self, event: Removal) -> None:
        for id in self._new_lines:
            if event.scope.channel in (None, id):
                self._new_lines[id], changed = filter_all(self._new_lines[id], [event])
                self.changed += changed
        if isinstance(event, Deleted) and not event.instead and (found := self.catalog.find_channel(event.channel)):
            corpus, channel = found
            deleted = (*channel.deleted, *event.messages)[-_REMEMBERED_DELETIONS:]
            self.catalog.put(corpus.name, corpus.with_channel(event.channel, replace(channel, deleted=deleted)))
