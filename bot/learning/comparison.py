"""Compares a channel's history with its stored lines, and records what was deleted, edited or written unheard."""

import contextlib
import time
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from itertools import batched
from math import inf

from bot.channel_source import ChannelMessage, ChannelSource, Page
from bot.events import wait_for_event
from bot.learning.lines import learnable
from bot.services import Services
from core.corpora.events import AnyEvent, Deleted, MessagesAdded
from core.jobs import BUILD, Origin
from core.jobs.compare import Compare, Differences, digest_of
from core.store.catch_up import Place

# A worker reads all the channel's lines for each batch of messages. So batches begin small, for the newest messages,
# and grow fourfold.
FIRST_BATCH, LARGEST_BATCH = 100, 100_000
BATCH_SECONDS = 600  # a batch also ends after this long, since threads may yield one message a request
_CLOCK_SLACK = 60  # seconds by which the platform's clock may be ahead of this machine's
_MESSAGES_IN_AN_EVENT = 200
THREAD = "thread:"  # in `live`, this and an id stand for a deleted thread


@dataclass
class _Batch:
    present: list[str] = field(default_factory=list)
    edited: dict[str, ChannelMessage] = field(default_factory=dict)  # by id, as is the next
    recent: dict[str, ChannelMessage] = field(default_factory=dict)
    began: float = field(default_factory=time.monotonic)


class Comparison:
    def __init__(self, services: Services, space: str, channel: str, live: Container[str | None]) -> None:
        """`live` has the ids of messages that events have told of meanwhile, since a page may be older than those."""
        self._services, self._space, self._id, self._live = services, space, channel, live
        self._source: ChannelSource = services.channel_source(space)
        self._events, self._progress = services.store.events, services.store.catch_up
        self._heard_until, self._newest = inf, 0.0

    async def run(self) -> None:
        """Compare the whole history, the newest messages first. May raise a Refusal."""
        start = Place(time.time() + _CLOCK_SLACK)
        self._heard_until = await self._progress.heard_until(self._space, self._id) or inf
        interrupted = await self._progress.place(self._space, self._id)
        if interrupted:
            # Finish that one too, or frequent restarts would keep the oldest messages from ever being compared.
            start = await self._compare_from(start, once=True)
            if start.bookmark is not None:
                await self._compare_from(interrupted)
        await self._progress.keep_place(self._space, self._id, await self._compare_from(start))
        if self._newest:
            await self._progress.note_heard(self._space, self._id, self._newest)

    async def _compare_from(self, place: Place, *, once: bool = False) -> Place:
        """Compare batches from `place` to the end, or with `once` only the first. Return the place reached."""
        if place.bookmark is None:
            return place
        batch, size = _Batch(), FIRST_BATCH
        await self._source.catch_up_budget.take()
        pages = self._source.history(self._space, self._id, place.before, place.bookmark)
        async with contextlib.aclosing(pages):
            async for page in pages:
                self._collect(page, batch)
                is_due = len(batch.present) >= size or time.monotonic() - batch.began > BATCH_SECONDS
                if page.covered and (is_due or page.bookmark is None):
                    reached = Place(place.before, page.bookmark, page.covered)
                    await self._record(await self._differences(batch, place, reached), batch)
                    if once:
                        return reached
                    await self._progress.keep_place(self._space, self._id, reached)
                    place, batch, size = reached, _Batch(), min(4 * size, LARGEST_BATCH)
                await self._source.catch_up_budget.take(page.requests)
        return Place(place.before, None)

    def _collect(self, page: Page, batch: _Batch) -> None:
        for message in page.said:
            batch.present.append(message.id)
            self._newest = max(self._newest, message.time)
            if message.edited:
                batch.edited[message.id] = message
            if message.time > self._heard_until:
                batch.recent[message.id] = message

    async def _differences(self, batch: _Batch, start: Place, end: Place) -> Differences:
        digests = {
            id: digest_of(await learnable(self._services, self._space, [one])) for id, one in batch.edited.items()
        }
        if await self._events.backlog(self._space):
            await wait_for_event(self._services, self._space)
        origin = Origin(self._space, ())
        job = Compare(origin, self._id, end.covered, start.covered, batch.present, digests, list(batch.recent))
        return await self._services.workers.ask(job)

    async def _record(self, found: Differences, batch: _Batch) -> None:
        if not (known := await self._events.channel(self._space, self._id)):
            return
        learning = known.following and self._services.settings.learn_from_chat
        if deleted := {id: written for id, written in found.deleted.items() if id not in self._live}:
            await self._queue(Deleted(self._id, deleted))
        for message in map(batch.edited.__getitem__, found.edited):
            lines = await learnable(self._services, self._space, [message]) if learning else ()
            if message.id not in self._live:
                await self._queue(Deleted(self._id, {message.id: message.time}, lines))
        if learning:
            # Learning may have been turned off and on again meanwhile, and what was written in between stays out.
            since = max(known.began, await self._progress.heard_until(self._space, self._id) or inf)
            missed = sorted((batch.recent[id] for id in found.missed), key=lambda message: message.time)
            for some in batched((one for one in missed if one.time > since), _MESSAGES_IN_AN_EVENT, strict=False):
                await self._add(some)

    async def _add(self, messages: Sequence[ChannelMessage]) -> None:
        lines = await learnable(self._services, self._space, messages)
        info = await self._source.channel_info(self._space, self._id)
        lines = tuple(
            line for line in lines if line.message not in self._live and f"{THREAD}{line.thread}" not in self._live
        )
        if info and lines:
            await self._queue(MessagesAdded(info, lines))

    async def _queue(self, event: AnyEvent) -> None:
        await self._events.record(self._space, event)
        self._services.workers.ensure_worker(BUILD)
