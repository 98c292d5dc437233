"""Carries out a batch of events on a catalog, rebuilding each segment at most once for the lot."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from core.corpora.catalog import Catalog, Corpus
from core.corpora.events import Deleted, Event, Forgotten, Heard, Revision, Withheld
from core.corpora.members import Choice
from core.lines import Line
from worker.changing.building import Builder, sift_all
from worker.community.forgetting import forget, revise
from worker.community.segments import appended

_REMEMBERED_DELETIONS = 50


class Digest:
    def __init__(self, catalog: Catalog, builder: Builder, choices: Mapping[str, Choice], has_room: bool) -> None:
        self.catalog, self.builder, self.choices, self.has_room = catalog, builder, choices, has_room
        self.changed: Counter[str] = Counter()  # lines, by event
        self._new: dict[str, list[Line]] = defaultdict(list)  # by channel

    def carry_out(self, events: Iterable[Event]) -> None:
        revisions: list[Revision] = []
        for event in events:
            if isinstance(event, Heard):
                self._hear(event)
            elif isinstance(event, Forgotten):
                self.changed[event.id] += forget(self.catalog, event, self.builder)
            elif isinstance(event, Revision):
                self._revise_new(event)
                revisions.append(event)
        if revisions:
            self.changed += revise(self.catalog, revisions, self.builder)
        for id, lines in self._new.items():
            if lines and (found := self.catalog.learning(id)):
                corpus, channel = found
                segments = appended(channel.segments, lines, self.builder)
                self.catalog.put(corpus.name, corpus.with_channel(id, replace(channel, segments=segments)))

    def _hear(self, event: Heard) -> None:
        if not (found := self.catalog.learning(event.room.id)):
            return
        (corpus, channel), id = found, event.room.id
        channel = replace(channel, room=event.room)
        if channel.following if event.after is None else event.after == channel.bookmark:
            if self.has_room:
                channel = replace(
                    channel, full=False, bookmark=channel.bookmark if event.after is None else event.bookmark
                )
                lines = [line for line in event.lines if line.message not in channel.deleted]
                self._new[id] += Withheld.by(self.choices, self.catalog.purges, id).sift(lines)
            elif event.lines:
                channel = replace(channel, full=True, reading=False)
        if event.room.private and (corpus.kept or len(corpus.channels) > 1):
            self.catalog.put(corpus.name, corpus.with_channel(id, None))
            corpus = Corpus(self.catalog.free_name(event.room.name), trained=corpus.trained)
        self.catalog.put(corpus.name, corpus.with_channel(id, channel))

    def _revise_new(self, event: Revision) -> None:
        for id in self._new:
            if event.scope.channel in (None, id):
                self._new[id], changed = sift_all(self._new[id], [event])
                self.changed += changed
        if isinstance(event, Deleted) and not event.instead and (found := self.catalog.learning(event.channel)):
            corpus, channel = found
            deleted = (*channel.deleted, *event.messages)[-_REMEMBERED_DELETIONS:]
            self.catalog.put(corpus.name, corpus.with_channel(event.channel, replace(channel, deleted=deleted)))
