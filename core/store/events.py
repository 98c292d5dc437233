"""Each space's queue of events. The bot appends to it, and a worker applies them in order."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from core.corpora.channels import Channel
from core.corpora.events import AnyEvent, Barrier, Deleted, MessagesAdded, Wiped
from core.store import keys, state
from core.store.aof import request_aof_rewrite
from core.store.client import Client
from core.store.codec import Codec, Damaged
from core.store.orphans import free_orphans
from core.store.scheduler import SpaceScheduler
from core.store.store import Store, announce_freed

FAILING = -1  # in place of a receipt, for an event that keeps failing
_BATCHING_SECONDS = 1  # so that a busy channel's messages are learned together
ERASURE_RETRY_SECONDS = 300  # between tries at an erasure that keeps failing
_BATCH = 300  # events, each of up to a page of messages
_TRIES_SECONDS = 24 * 3600


class Tries(NamedTuple):
    failed: int = 0  # counted before each try begins, so that a crash counts too
    last: float = 0


class EventQueue(SpaceScheduler):
    def __init__(self, store: Store) -> None:
        super().__init__(store, keys.EVENT_QUEUE)

    def events(self, space: str) -> list[AnyEvent | None]:
        """Return a batch of the oldest queued events. A damaged event is None."""
        return [
            self._store.codec.load_or_none(stored, AnyEvent)
            for stored in self._redis.lrange(keys.events(space), 0, _BATCH - 1)
        ]

    def tries(self, space: str) -> dict[str, Tries]:
        """Return the failed tries of the space's events, by event id."""
        return msgspec.json.decode(self._redis.get(keys.tries(space)) or b"{}", type=dict[str, Tries])

    def note_tries(self, space: str, tries: Mapping[str, Tries]) -> None:
        if tries:
            self._redis.set(keys.tries(space), msgspec.json.encode(tries), ex=_TRIES_SECONDS)
        else:
            self._redis.unlink(keys.tries(space))

    def wipe_due(self, space: str) -> float | None:
        stored = self._redis.get(keys.leaving(space))
        return float(stored) if stored else None

    def reschedule(self, space: str, until: float | None, deferred: int = 0) -> None:
        """Schedule the space's next run for `until`, or unschedule it if nothing is due.

        It runs sooner if events are queued or a wipe is due. If only the `deferred` events are queued, they are retried
        after `ERASURE_RETRY_SECONDS`.
        """

        def attempt(pipe: Any) -> None:
            times = [until, self.wipe_due(space)]
            if waiting := pipe.llen(keys.events(space)):
                times.append(time.time() + (0 if waiting > deferred else ERASURE_RETRY_SECONDS))
            pipe.multi()
            if due := min(filter(None, times), default=None):
                pipe.zadd(self._key, {space: due})
            else:
                pipe.zrem(self._key, space)

        self._redis.transaction(attempt, keys.events(space), keys.leaving(space))

    def wipe(self, space: str) -> None:
        """Delete all of a space's data, leaving only a `Wiped` entry in its ledger."""
        records = [key for kind in state.KINDS for key in state.keys_of(self._redis, kind, space)]

        def attempt(pipe: Any) -> bool:
            try:
                blobs, damaged = self._store.catalog(space).blobs, False
            except Damaged:
                blobs, damaged = set(), True
            pipe.multi()
            pipe.unlink(
                *keys.of_space(space), keys.catalog_copy(space), keys.tries(space), *records, *map(keys.blob, blobs)
            )
            pipe.unlink(keys.heard(space), keys.compared(space))
            pipe.rpush(keys.ledger(space), self._store.codec.dump(Wiped()))
            pipe.zrem(keys.TRAINING_QUEUE, space).zrem(self._key, space).srem(keys.MET, space)
            announce_freed(pipe, [space, *blobs])
            request_aof_rewrite(pipe)
            return damaged

        if self._redis.transaction(attempt, keys.catalog(space), value_from_callable=True):
            free_orphans(self._store)


class EventsClient(Client):
    async def channel(self, space: str, channel: str) -> Channel | None:
        """Return the catalog's record of a channel, without its segments."""
        stored = await self.redis.hget(keys.channels(space), channel)
        return self.codec.load(stored, Channel) if stored else None

    async def channels(self, space: str) -> list[Channel]:
        return [self.codec.load(stored, Channel) for stored in await self.redis.hvals(keys.channels(space))]

    async def channel_ids(self, space: str) -> list[str]:
        return [id.decode() for id in await self.redis.hkeys(keys.channels(space))]

    async def record(self, space: str, event: AnyEvent) -> int:
        """Queue an event, and return the length of the space's queue."""
        pipe = self.redis.pipeline()
        push_event(pipe, self.codec, space, event)
        return int((await pipe.execute())[0])

    async def add_barrier(self, space: str) -> Barrier:
        await self.record(space, barrier := Barrier())
        return barrier

    async def backlog(self, space: str) -> int:
        return int(await self.redis.llen(keys.events(space)))

    async def receipt(self, event: AnyEvent) -> int | None:
        """Return how many lines the event removed, FAILING if it keeps failing, or None if it is not applied yet."""
        stored = await self.redis.get(keys.receipt(event.id))
        return None if stored is None else int(stored)


def push_event(pipe: Any, codec: Codec, space: str, event: AnyEvent) -> None:
    """Queue an event. An erasure also goes into the ledger, without any text."""
    pipe.rpush(keys.events(space), codec.dump(event))
    pipe.zadd(keys.EVENT_QUEUE, {space: time.time() + _BATCHING_SECONDS}, lt=True)
    if not isinstance(event, MessagesAdded | Barrier):
        without_text = replace(event, instead=()) if isinstance(event, Deleted) else event
        pipe.rpush(keys.ledger(space), codec.dump(without_text))
