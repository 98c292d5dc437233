"""The bot's side of Redis: uploads, answers, job lists and each space's settings. All of it is awaited."""

import asyncio
import hashlib
import itertools
import socket
import time
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any, NamedTuple

import msgspec
import redis.asyncio

from core.config import Config
from core.jobs.envelopes import ResultEnvelope
from core.jobs.training import TrainingStatus
from core.store import blobs, keys, staging
from core.store.aof import is_torn, request_aof_rewrite
from core.store.codec import Codec
from core.store.key_check import check_key, check_new_connections
from core.store.outages import FROZEN_SECONDS, in_time, patiently
from core.store.privacy import Registry
from core.store.records import PendingChange, Reroll
from core.store.store import HEARTBEAT_SECONDS, UNSERVED_SECONDS, Store

NO_DISK = "MISCONF"  # how Redis begins the error when it cannot write its file
_BEGINNING_SECONDS = 1.5  # that a new request waits for Redis; a slash command must be answered in 3
_REPAIR_SECONDS = 30
_CANCELLED_SECONDS = 3600  # longer than any job runs
_WANTED_SECONDS = 15
_AGAIN_SECONDS = 7 * 24 * 3600
_SEEN_SECONDS = 15 * 60  # Slack's last retry comes after five minutes
_STARTS_SECONDS = 3600


class JobState(NamedTuple):
    served: bool  # some worker serves the job's queue
    held: bool  # one has the job itself
    cancelled: bool
    waiting: int  # jobs in the queue


class AsyncStore:
    def __init__(self, url: str, key: bytes | None = None) -> None:
        # Calls set their own time limits: see `outages`.
        pool = redis.asyncio.BlockingConnectionPool.from_url(url, socket_connect_timeout=3, socket_timeout=None)
        self.redis: Any = redis.asyncio.Redis.from_pool(pool)
        self.url, self.codec = url, Codec(key)
        check_new_connections(pool, self.codec)
        self.registry = Registry(self.redis, self.codec)
        self._leases = staging.Leases(Store(url).redis)

    async def aclose(self) -> None:
        await self.redis.aclose()

    async def check_key(self) -> None:
        check_key(await in_time(self.redis.get(keys.KEY_CHECK)), self.codec)

    async def config(self, space: str) -> Config:
        stored = await patiently(lambda: self.redis.get(keys.config(space)), _BEGINNING_SECONDS)
        return self.codec.load(stored, Config) if stored else Config()

    async def configure(self, space: str, change: Callable[[Config], Config]) -> None:
        async def attempt(pipe: Any) -> None:
            changed = change(await self.config(space))
            pipe.multi()
            pipe.set(keys.config(space), self.codec.dump(changed))
            pipe.zadd(keys.EVENT_QUEUE, {space: time.time()}, xx=True, lt=True)  # its retention may be shorter now

        await self.redis.transaction(attempt, keys.config(space))

    async def durable(self) -> None:
        """Return once all that Redis has done so far is in its append-only file.

        From 7.2 on, that means on the disk. Older servers can only say that they have handed it to the system.
        """
        info, began = await in_time(self.redis.info()), time.monotonic()
        if not info["aof_enabled"]:
            return
        while is_torn(info, await in_time(self.redis.get(keys.AOF_REPAIRED))):  # a build worker is rewriting it
            if time.monotonic() - began > _REPAIR_SECONDS:
                raise redis.ResponseError(NO_DISK)
            await asyncio.sleep(0.1)
            info = await in_time(self.redis.info())
        pipe = self.redis.pipeline(transaction=False)
        pipe.set(keys.DURABLE, 1).execute_command("WAITAOF", 1, 0, 0)  # which counts from a connection's own write
        replies = await in_time(pipe.execute(raise_on_error=False))
        while any(isinstance(reply, redis.ResponseError) for reply in replies) and info["aof_buffer_length"]:
            if info["aof_last_write_status"] != "ok":
                raise redis.ResponseError(NO_DISK)
            await asyncio.sleep(0.01)
            info = await in_time(self.redis.info("persistence"))

    async def run_id(self) -> str:
        """It changes when Redis starts again, perhaps without the last of what it had done."""
        return str((await patiently(lambda: self.redis.info("server")))["run_id"])

    async def upload(self, blob: str, pieces: AsyncIterator[bytes]) -> None:
        """It is kept until it is discarded, or this process ends."""
        numbers = itertools.count()

        async def push(chunk: bytearray, *, last: bool) -> None:
            blobs.check_memory(await patiently(lambda: self.redis.info("memory")), len(chunk))
            number, encoded = next(numbers), self.codec.encode(bytes(chunk))
            replies = await patiently(lambda: staging.put(self.redis, blob, number, encoded, last=last))
            staging.check_put(replies, number)

        self._leases.hold(blob)
        pending = bytearray()
        async for piece in pieces:
            pending += piece
            while len(pending) > blobs.CHUNK:
                await push(pending[: blobs.CHUNK], last=False)
                del pending[: blobs.CHUNK]
        await push(pending, last=True)

    async def discard(self, uploads: Iterable[str]) -> None:
        await in_time(staging.drop(self.redis, self._leases.release(uploads)))

    async def rewrite_aof(self) -> None:
        await request_aof_rewrite(self.redis)

    async def next_result(self, inbox: str) -> ResultEnvelope | None:
        popped = await in_time(self.redis.blpop([keys.inbox(inbox)], timeout=FROZEN_SECONDS / 2))
        return self.codec.load(popped[1], ResultEnvelope) if popped else None

    async def job_state(self, queue: str, job_id: str) -> JobState:
        def look() -> Any:
            pipe = self.redis.pipeline(transaction=False)
            for key in (keys.heartbeat(queue), keys.lease(job_id), keys.cancelled(job_id)):
                pipe.exists(key)
            return pipe.llen(queue).expire(queue, UNSERVED_SECONDS, nx=True).execute()

        served, held, cancelled, waiting, _ = await patiently(look)
        return JobState(bool(served), bool(held), bool(cancelled), waiting)

    async def keep_pending(self, space: str, pending_change: PendingChange) -> None:
        """List a change, or keep it listed. Workers skip one that nobody has wanted lately."""

        def write() -> Any:
            pipe = self.redis.pipeline().set(
                keys.pending(pending_change.id), self.codec.dump(pending_change), ex=_WANTED_SECONDS
            )
            return pipe.sadd(keys.jobs(space), pending_change.id).expire(keys.jobs(space), _WANTED_SECONDS).execute()

        await patiently(write)

    async def drop_pending(self, space: str, job_id: str) -> None:
        await in_time(self.redis.pipeline().unlink(keys.pending(job_id)).srem(keys.jobs(space), job_id).execute())

    async def cancel(self, job_id: str) -> None:
        await in_time(self.redis.set(keys.cancelled(job_id), 1, ex=_CANCELLED_SECONDS))

    async def cancelled(self, job_id: str) -> bool:
        return bool(await self.redis.exists(keys.cancelled(job_id)))

    async def has_trainings(self) -> bool:
        return bool(await self.redis.exists(keys.TRAINING_QUEUE))

    async def status(self, training_id: str) -> TrainingStatus | None:
        stored = await self.redis.get(keys.status(training_id))
        return self.codec.load(stored, TrainingStatus) if stored else None

    async def pending_changes(self, space: str) -> list[PendingChange]:
        ids = await self.redis.smembers(keys.jobs(space))
        stored = await self.redis.mget([keys.pending(job_id.decode()) for job_id in ids]) if ids else []
        return sorted(
            (self.codec.load(one, PendingChange) for one in stored if one),
            key=lambda pending_change: pending_change.began,
        )

    async def keep_reroll(self, space: str, reroll: Reroll) -> str:
        """Equal requests share a token, so a busy channel stores few."""
        token = hashlib.blake2b(msgspec.json.encode(reroll), digest_size=12, key=self.codec.key or b"").hexdigest()
        await self.redis.set(keys.again(space, token), self.codec.dump(reroll), ex=_AGAIN_SECONDS)
        return token

    async def reroll(self, space: str, token: str) -> Reroll | None:
        stored = await self.redis.get(keys.again(space, token))
        return self.codec.load(stored, Reroll) if stored else None

    async def first_sight(self, event: str) -> bool:
        return bool(await self.redis.set(keys.seen(event), 1, nx=True, ex=_SEEN_SECONDS))

    async def first_meeting(self, space: str) -> bool:
        return bool(await self.redis.set(keys.greeted(space), 1, nx=True))

    async def unmeet(self, space: str) -> None:
        await self.redis.unlink(keys.greeted(space))

    async def count_start(self, platform: str) -> int:
        """How often the bot has connected to a platform without an hour's break."""
        count, _ = (
            await self.redis.pipeline()
            .incr(keys.starts(platform))
            .expire(keys.starts(platform), _STARTS_SECONDS)
            .execute()
        )
        return int(count)

    async def seeded(self) -> bytes | None:
        return bytes(stored) if (stored := await self.redis.get(keys.SEEDS)) else None

    async def mark_seeded(self, digest: bytes) -> None:
        await self.redis.set(keys.SEEDS, digest)

    async def beat(self, role: str) -> None:
        await self.redis.set(keys.heartbeat(role, socket.gethostname()), 1, ex=HEARTBEAT_SECONDS)

    async def alive(self, role: str, *, here: bool = False) -> bool:
        return bool(await self.redis.exists(keys.heartbeat(role, socket.gethostname() if here else "")))

    async def durability(self) -> tuple[bool, str]:
        """Whether the append-only file is on, and the eviction policy."""
        info = await self.redis.info()
        return bool(info["aof_enabled"]), info["maxmemory_policy"]
