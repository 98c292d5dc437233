"""The workers' synchronous access to Redis: catalogs, blobs, job results and heartbeats."""

import contextlib
import secrets
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
import redis
from msgspec.structs import replace

from core.config import Config
from core.corpora.catalog import VERSION, Catalog
from core.corpora.events import AnyEvent, Erasure
from core.corpora.members import Consent
from core.jobs import QUEUES
from core.jobs.envelopes import ResultEnvelope
from core.store import blobs, keys, staging, state
from core.store.aof import request_aof_rewrite
from core.store.codec import Codec, Damaged
from core.store.jobs import HEARTBEAT_SECONDS, UNSERVED_SECONDS, WorkerStats
from core.store.key_check import check_new_connections

_INBOX_SECONDS = 60
_RECEIPT_SECONDS = 600
_RESTORE_FROM_COPY = """
local catalog, spare, revision = unpack(redis.call('mget', unpack(KEYS)))
if (catalog or '') == ARGV[1] and revision and spare and spare ~= catalog then
    redis.call('set', KEYS[1], spare)
    return spare
end
return catalog
"""


@dataclass
class Outcome:
    """The writes that are committed in the same transaction as a catalog."""

    consumed: int = 0  # how many events to remove from the front of the space's queue
    receipts: dict[str, int] = field(default_factory=dict)  # lines removed, by event
    erasures: list[Erasure] = field(default_factory=list)  # for the ledger
    rewrite_aof: bool = False  # text was removed, so the append-only file must be rewritten
    deferred: list[AnyEvent] = field(default_factory=list)  # consumed events to requeue at the back
    also: Callable[[Any], None] | None = None  # adds any other commands to the transaction


class Store:
    def __init__(self, url: str, key: bytes | None = None) -> None:
        self.redis: Any = redis.Redis.from_url(url, socket_connect_timeout=3, socket_timeout=30)
        self.codec, self._leases = Codec(key), staging.Leases(self.redis)
        check_new_connections(self.redis.connection_pool, self.codec)

    def revisions(self, *spaces: str) -> list[bytes | None]:
        return list(self.redis.mget([keys.revision(space) for space in spaces]))

    def catalog(self, space: str) -> Catalog:
        """Return a space's catalog. A damaged or missing one is restored from its copy."""
        stored = self.redis.get(keys.catalog(space))
        with contextlib.suppress(Damaged):
            return self.codec.load(stored or b"", Catalog)
        stored = self.redis.eval(
            _RESTORE_FROM_COPY, 3, keys.catalog(space), keys.catalog_copy(space), keys.revision(space), stored or b""
        )
        return self.codec.load(stored, Catalog) if stored else Catalog(version=VERSION)

    def config(self, space: str) -> Config:
        stored = self.redis.get(keys.config(space))
        return self.codec.load(stored, Config) if stored else Config()

    def record[T](self, kind: state.Kind[T], space: str, token: str) -> T | None:
        stored = self.redis.get(keys.state(kind.name, space, token))
        return self.codec.load(stored, kind.record) if stored else None

    def consents(self, space: str) -> dict[str, Consent]:
        stored = self.redis.hgetall(keys.members(space))
        return {member.decode(): load_consent(self.codec, consent) for member, consent in stored.items()}

    def update(self, space: str, change: Callable[[Catalog], Outcome | None], watch: Iterable[str] = ()) -> None:
        """Change a catalog atomically, persisting the blobs that it gains and freeing those that it loses.

        `change` runs again if the catalog, a member's consent or a key in `watch` has changed meanwhile.
        """

        def attempt(pipe: Any) -> None:
            revision, catalog = self.revisions(space), self.catalog(space)
            before = catalog.blobs
            try:
                outcome = change(catalog) or Outcome()
                after = catalog.blobs
                gained = [keys.blob(blob) for blob in after - before]
                if gained and pipe.watch(*gained) and pipe.exists(*gained) < len(gained):
                    raise blobs.Missing
            except blobs.Missing:
                if self.revisions(space) == revision:
                    raise
                pipe.reset()
                raise redis.WatchError from None
            pipe.multi()
            self._write(pipe, space, catalog, outcome)
            for key in gained:
                pipe.persist(key)
            for blob in before - after:
                pipe.unlink(keys.blob(blob))
            announce_freed(pipe, [space, *(before - after)])

        self.redis.transaction(attempt, keys.catalog(space), keys.members(space), *watch)

    def _write(self, pipe: Any, space: str, catalog: Catalog, outcome: Outcome) -> None:
        stored = self.codec.dump(catalog)
        pipe.mset(
            {keys.catalog(space): stored, keys.catalog_copy(space): stored, keys.revision(space): secrets.token_hex(8)}
        )
        if catalog.trainings:
            pipe.zadd(keys.TRAINING_QUEUE, {space: 0}, nx=True)
        else:
            pipe.zrem(keys.TRAINING_QUEUE, space)
        pipe.unlink(keys.channels(space))
        for corpus in catalog.corpora.values():
            for channel in corpus.channels:
                pipe.hset(
                    keys.channels(space), channel.info.id, self.codec.dump(replace(channel, segments=(), deleted=()))
                )
        pipe.ltrim(keys.events(space), outcome.consumed, -1)
        for deferred in outcome.deferred:
            pipe.rpush(keys.events(space), self.codec.dump(deferred))
        for event, lines in outcome.receipts.items():
            pipe.set(keys.receipt(event), lines, ex=_RECEIPT_SECONDS)
        for erasure in outcome.erasures:
            pipe.rpush(keys.ledger(space), self.codec.dump(erasure))
        if outcome.rewrite_aof:
            request_aof_rewrite(pipe)
        if outcome.also:
            outcome.also(pipe)

    def erase_requests(self, space: str, member: str | None = None) -> None:
        """Drop the words that one member, or everybody, gave to commands."""
        state.erase(self.redis, self.codec, space, member)

    def freed(self) -> Iterator[set[str] | None]:
        """Yield the blobs and spaces that caches must drop, as they are freed.

        None comes first, and means that anything may have been freed before the subscription began.
        """
        with self.redis.pubsub() as listener:
            listener.subscribe(keys.FREED)
            while True:
                if message := listener.get_message(timeout=HEARTBEAT_SECONDS):
                    yield set(msgspec.json.decode(message["data"])) if message["type"] == "message" else None

    def has_memory(self) -> bool:
        return blobs.has_memory(self.redis.info("memory"), 0)

    def stage(self, data: bytes, *, compress: bool = False, shrinks: bool = False) -> str:
        """Stage a blob and return its id; the caller must `discard` it later.

        With `shrinks`, the blob is part of a change that frees memory, so it may use the memory reserved for those.
        """
        if not shrinks:
            blobs.check_memory(self.redis.info("memory"), len(data))
        self._leases.hold(blob := secrets.token_hex(12))
        try:
            for number, start in enumerate(range(0, len(data), blobs.CHUNK)):
                end = start + blobs.CHUNK
                chunk = self.codec.encode(memoryview(data)[start:end], compress)
                staging.check_put(staging.put(self.redis, blob, number, chunk, last=end >= len(data)), number)
        except BaseException:
            self.discard([blob])
            raise
        return blob

    def discard(self, staged: Iterable[str]) -> None:
        """Delete staged blobs, except any that a catalog has committed."""
        with contextlib.suppress(redis.RedisError):  # they expire anyway
            staging.drop(self.redis, self._leases.release(staged))

    def read(self, blob: str) -> bytes:
        chunks = []
        for number in range(self.redis.llen(keys.blob(blob)) or 1):
            chunk = self.redis.lindex(keys.blob(blob), number)
            if chunk is None:
                raise blobs.Missing
            chunks.append(self.codec.decode(chunk))
        return b"".join(chunks)

    def send_result(self, inbox: str, envelope: ResultEnvelope) -> None:
        key = keys.inbox(inbox)
        self.redis.pipeline(transaction=False).rpush(key, self.codec.dump(envelope)).expire(
            key, _INBOX_SECONDS
        ).execute()

    def is_pending(self, job_id: str) -> bool:
        return bool(self.redis.exists(keys.pending(job_id)))

    def cancelled(self, job_id: str) -> bool:
        return bool(self.redis.exists(keys.cancelled(job_id)))

    def queued(self, queue: str) -> int:
        return int(self.redis.llen(queue))

    def beat(self, worker_stats: WorkerStats, held: Iterable[str]) -> None:
        """Send a worker's heartbeat, and renew the leases of the jobs that it holds."""
        pipe, now = self.redis.pipeline(transaction=False), time.time()
        for key in (
            keys.heartbeat(worker_stats.queue),
            keys.heartbeat(worker_stats.queue, socket.gethostname()),
            *map(keys.lease, held),
        ):
            pipe.set(key, 1, ex=HEARTBEAT_SECONDS)
        for queue in QUEUES:
            pipe.expire(queue, UNSERVED_SECONDS, nx=queue != worker_stats.queue)
        pipe.zadd(keys.WORKER_STATS, {msgspec.json.encode(worker_stats): now}).zremrangebyscore(
            keys.WORKER_STATS, 0, now - HEARTBEAT_SECONDS
        )
        pipe.expire(keys.WORKER_STATS, HEARTBEAT_SECONDS).execute()

    def worker_stats(self) -> list[WorkerStats]:
        """Return the latest stats of each live worker."""
        reports = (msgspec.json.decode(one, type=WorkerStats) for one in self.redis.zrange(keys.WORKER_STATS, 0, -1))
        return list({one.worker: one for one in reports}.values())


def announce_freed(pipe: Any, names: list[str]) -> None:
    pipe.publish(keys.FREED, msgspec.json.encode(names))


def load_consent(codec: Codec, stored: bytes) -> Consent:
    """Decode a consent. A damaged one counts as an opt-out, until the member chooses again."""
    try:
        return codec.load(stored, Consent)
    except Damaged:
        return Consent(learned=False)
