"""The workers' side of a space's events, and of the things that fall due in it."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from core.corpora.events import AnyEvent, Wiped
from core.store import keys
from core.store.aof import request_aof_rewrite
from core.store.codec import Damaged
from core.store.orphans import free_orphans
from core.store.records import AuditEntry, Reroll
from core.store.scheduler import SpaceScheduler
from core.store.store import Store, announce_freed

STUBBORN_SECONDS = 300  # between tries at an erasure that keeps failing
_BATCH = 300  # events, each of up to a page of messages
_TRIES_SECONDS = 24 * 3600


class Tries(NamedTuple):
    failed: int = 0  # as far as anyone knows: one is counted before it begins
    last: float = 0


class EventQueue(SpaceScheduler):
    def __init__(self, store: Store) -> None:
        super().__init__(store, keys.EVENT_QUEUE)

    def events(self, space: str) -> list[AnyEvent | None]:
        """The oldest of those that wait. A damaged one is None."""
        return [self._load(stored, AnyEvent) for stored in self._redis.lrange(keys.events(space), 0, _BATCH - 1)]

    def tries(self, space: str) -> dict[str, Tries]:
        """By event."""
        return msgspec.json.decode(self._redis.get(keys.tries(space)) or b"{}", type=dict[str, Tries])

    def note_tries(self, space: str, tries: Mapping[str, Tries]) -> None:
        if tries:
            self._redis.set(keys.tries(space), msgspec.json.encode(tries), ex=_TRIES_SECONDS)
        else:
            self._redis.unlink(keys.tries(space))

    def wipe_due(self, space: str) -> float | None:
        stored = self._redis.get(keys.leaving(space))
        return float(stored) if stored else None

    def rest(self, space: str, until: float | None, deferred: int = 0) -> None:
        """Leave the space alone until then, unless events besides the `deferred` wait, or it is to be wiped sooner."""

        def attempt(pipe: Any) -> None:
            times = [until, self.wipe_due(space)]
            if waiting := pipe.llen(keys.events(space)):
                times.append(time.time() + (0 if waiting > deferred else STUBBORN_SECONDS))
            pipe.multi()
            if due := min(filter(None, times), default=None):
                pipe.zadd(self._key, {space: due})
            else:
                pipe.zrem(self._key, space)

        self._redis.transaction(attempt, keys.events(space), keys.leaving(space))

    def wipe(self, space: str) -> None:
        """Remove all that is kept of a space, but for the fact that this was done."""
        rerolls = list(self._redis.scan_iter(keys.all_again(space), count=1000))

        def attempt(pipe: Any) -> bool:
            try:
                blobs, damaged = self._store.catalog(space).blobs, False
            except Damaged:
                blobs, damaged = set(), True
            pipe.multi()
            pipe.unlink(
                *keys.of_space(space), keys.catalog_copy(space), keys.tries(space), *rerolls, *map(keys.blob, blobs)
            )
            pipe.rpush(keys.ledger(space), self._store.codec.dump(Wiped()))
            pipe.zrem(keys.TRAINING_QUEUE, space).zrem(self._key, space).srem(keys.MET, space)
            announce_freed(pipe, [space, *blobs])
            request_aof_rewrite(pipe)
            return damaged

        if self._redis.transaction(attempt, keys.catalog(space), value_from_callable=True):
            free_orphans(self._store)

    def blank_requests(self, space: str, member: str | None = None) -> None:
        """Drop the words that one member, or all, gave to commands: they may quote what is being forgotten."""
        codec, pipe = self._store.codec, self._redis.pipeline()
        for stored, score in self._redis.zrange(keys.audit(space), 0, -1, withscores=True):
            if not (entry := self._load(stored, AuditEntry)):
                pipe.zrem(keys.audit(space), stored)
            elif entry.words and not entry.admin and member in (None, entry.user):
                pipe.zrem(keys.audit(space), stored).zadd(
                    keys.audit(space), {codec.dump(replace(entry, words="")): score}
                )
        for key in self._redis.scan_iter(keys.all_again(space), count=1000):
            if not (reroll := self._load(self._redis.get(key) or b"", Reroll)):
                pipe.unlink(key)
            elif reroll.job.text and member in (None, reroll.user):
                blank = Reroll(replace(reroll.job, text=""))
                pipe.set(key, codec.dump(blank), keepttl=True, xx=True)
        pipe.execute()

    def _load(self, stored: bytes, kind: Any) -> Any:
        """None if it is damaged, which must not hold up an erasure."""
        try:
            return self._store.codec.load(stored, kind)
        except Damaged:
            return None
