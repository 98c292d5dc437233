"""Jobs in flight: their results, cancellations and leases, pending changes, and heartbeats."""

import socket
from typing import Any, NamedTuple

from msgspec import Struct

from core.jobs.envelopes import ResultEnvelope
from core.store import keys
from core.store.client import Client
from core.store.outages import FROZEN_SECONDS, with_retries, with_timeout

HEARTBEAT_SECONDS = 5
UNSERVED_SECONDS = 60  # how long jobs, which hold people's words, stay in a queue that no worker serves
WAITING = "Waiting for a worker"
_CANCELLED_SECONDS = 3600  # longer than any job runs
_PENDING_SECONDS = 15


class JobState(NamedTuple):
    served: bool  # some worker serves the job's queue
    held: bool  # a worker has taken the job
    cancelled: bool
    waiting: int  # jobs in the queue


class PendingChange(Struct):
    """A change that somebody is waiting for."""

    id: str
    label: str
    began: float
    step: str = WAITING


class WorkerStats(Struct):
    """What a worker reports of its cache with each heartbeat."""

    queue: str
    worker: str
    cached: int  # bytes
    hits: int
    misses: int


class JobsClient(Client):
    async def next_result(self, inbox: str) -> ResultEnvelope | None:
        popped = await with_timeout(self.redis.blpop([keys.inbox(inbox)], timeout=FROZEN_SECONDS / 2))
        return self.codec.load(popped[1], ResultEnvelope) if popped else None

    async def job_state(self, queue: str, job_id: str) -> JobState:
        def look() -> Any:
            pipe = self.redis.pipeline(transaction=False)
            for key in (keys.heartbeat(queue), keys.lease(job_id), keys.cancelled(job_id)):
                pipe.exists(key)
            return pipe.llen(queue).expire(queue, UNSERVED_SECONDS, nx=True).execute()

        served, held, cancelled, waiting, _ = await with_retries(look)
        return JobState(bool(served), bool(held), bool(cancelled), waiting)

    async def keep_pending(self, space: str, change: PendingChange) -> None:
        """Record that the bot is still waiting for a change. Workers skip a change whose record has expired."""

        def write() -> Any:
            pipe = self.redis.pipeline().set(keys.pending(change.id), self.codec.dump(change), ex=_PENDING_SECONDS)
            return pipe.sadd(keys.jobs(space), change.id).expire(keys.jobs(space), _PENDING_SECONDS).execute()

        await with_retries(write)

    async def drop_pending(self, space: str, job_id: str) -> None:
        await with_timeout(self.redis.pipeline().unlink(keys.pending(job_id)).srem(keys.jobs(space), job_id).execute())

    async def pending_changes(self, space: str) -> list[PendingChange]:
        ids = await self.redis.smembers(keys.jobs(space))
        stored = await self.redis.mget([keys.pending(job_id.decode()) for job_id in ids]) if ids else []
        return sorted(
            (self.codec.load(one, PendingChange) for one in stored if one),
            key=lambda change: change.began,
        )

    async def cancel(self, job_id: str) -> None:
        await with_timeout(self.redis.set(keys.cancelled(job_id), 1, ex=_CANCELLED_SECONDS))

    async def cancelled(self, job_id: str) -> bool:
        return bool(await self.redis.exists(keys.cancelled(job_id)))

    async def beat(self, role: str) -> None:
        await self.redis.set(keys.heartbeat(role, socket.gethostname()), 1, ex=HEARTBEAT_SECONDS)

    async def alive(self, role: str, *, here: bool = False) -> bool:
        return bool(await self.redis.exists(keys.heartbeat(role, socket.gethostname() if here else "")))
