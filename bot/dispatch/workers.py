"""Sends a job to the workers and awaits its result, resending it if it is lost and dropping it if it expires."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, cast

from redis import RedisError

from bot.dispatch.sender import Sender
from bot.dispatch.space_limiter import SpaceLimiter
from core.engines.specs import BY_QUEUE, MARKOV, TRAIN_QUEUES
from core.errors import NotYet, Refusal
from core.jobs import BUILD, CANCELLED, Change, Crashed, Job, NeedsRebuild, Origin, Progress, Refused, Result
from core.jobs.envelopes import AnyJob, AnyResult, JobEnvelope
from core.jobs.repair import Repair
from core.store.async_store import AsyncStore
from core.store.codec import Damaged
from core.store.jobs import JobState, PendingChange
from core.store.outages import with_retries

OnProgress = Callable[[Progress], Awaitable[None]]
EXPIRY_SECONDS = 120  # for jobs outside the build queue; a slow machine's first launch compiles for a minute
_POLL_SECONDS = 1.0
_POLLS_TO_BE_SURE = 3  # a worker's heartbeat comes once a second
_ATTEMPTS = 3
_MOST_REPAIRS = 20  # for one job


class WorkerBug(Exception):
    """A job crashed in a worker. The message is the reference under which the worker logged the error."""


@dataclass(frozen=True)
class _PendingJob:
    envelope: JobEnvelope
    pending_change: PendingChange | None
    on_progress: OnProgress | None
    results: asyncio.Queue[AnyResult] = field(default_factory=asyncio.Queue)
    began: float = field(default_factory=time.monotonic)


class Workers:
    def __init__(self, url: str, store: AsyncStore, ensure_worker: Callable[[str], bool] = lambda queue: False) -> None:
        """`ensure_worker` starts a queue's worker, if this process may, and returns whether it is worth waiting for."""
        self._sender, self._store, self.ensure_worker = Sender(url), store, ensure_worker
        self.on_job: Callable[[Job[Any], str], None] = lambda job, outcome: None  # for metrics
        self._inbox, self._limiter = secrets.token_hex(8), SpaceLimiter()
        self._pending: dict[str, _PendingJob] = {}
        self._listener = asyncio.create_task(self._listen())

    async def aclose(self) -> None:
        self._listener.cancel()
        await asyncio.wait([self._listener])
        await self._sender.aclose()

    async def available(self, queue: str) -> bool:
        return self.ensure_worker(queue) or await self._store.jobs.alive(queue)

    async def resume_trainings(self) -> None:
        """Start the training workers if a training is queued. The bot sends them no job, so nothing else would."""
        if await self._store.training.any_queued():
            for queue in TRAIN_QUEUES:
                self.ensure_worker(queue)

    async def ask[R: Result](
        self, job: Job[R], pending_change: PendingChange | None = None, on_progress: OnProgress | None = None
    ) -> R:
        """Run a job and return its result, first repairing any model that the worker reports as damaged.

        A Change needs a `pending_change`, which is kept listed in Redis until the result arrives.
        """
        repaired: set[str] = set()
        while True:
            envelope = JobEnvelope(
                pending_change.id if pending_change else secrets.token_hex(6),
                self._inbox,
                cast(AnyJob, job),
                time.time(),
            )
            result = await self._run(_PendingJob(envelope, pending_change, on_progress))
            if isinstance(result, Refused):
                raise (NotYet if result.not_yet else Refusal)(result.message)
            if isinstance(result, Crashed):
                raise WorkerBug(envelope.id)
            if not isinstance(result, NeedsRebuild):
                return cast(R, result)
            if result.model in repaired or len(repaired) == _MOST_REPAIRS:
                raise Damaged
            repaired.add(result.model)
            await self.ask(Repair(Origin(result.space, ()), result.model))
            await self.resume_trainings()  # a trained model is not rebuilt, but trained again

    async def ask_or_none[R: Result](self, job: Job[R]) -> R | None:
        """Like `ask`, but return None on a refusal. For optional parts of a reply."""
        try:
            return await self.ask(job)
        except Refusal:
            return None

    async def _run(self, pending: _PendingJob) -> AnyResult:
        id, job, outcome = pending.envelope.id, pending.envelope.job, "abandoned"
        self._pending[id], is_change = pending, isinstance(job, Change)
        self.ensure_worker(job.queue)
        try:
            limit_key = (job.origin.space, job.queue, is_change)
            at_once = 1 if is_change else BY_QUEUE.get(job.queue, MARKOV).at_once
            async with self._limiter.slot(limit_key, at_once, lambda: self._check_state(pending)):
                result = await self._send_and_wait(pending)
            outcome = {Refused: "refused", Crashed: "crashed"}.get(type(result), "done")
            return result
        finally:
            del self._pending[id]
            self.on_job(job, outcome)
            if outcome == "abandoned" and job.queue != BUILD:  # so that workers skip a job that nobody awaits
                with contextlib.suppress(RedisError):
                    await self._store.jobs.cancel(id)

    async def _send_and_wait(self, pending: _PendingJob) -> AnyResult:
        envelope, store = pending.envelope, self._store
        is_change = isinstance(envelope.job, Change)
        for attempt in range(_ATTEMPTS):
            run_id = is_change and await store.run_id()
            if pending.pending_change:
                await store.jobs.keep_pending(envelope.job.origin.space, pending.pending_change)
            await with_retries(lambda: self._sender.send(envelope.job.queue, envelope.id, store.codec.dump(envelope)))
            result = await self._result(pending)
            # If Redis restarted, it may have lost the change, so send it again. If the change survived, the worker only
            # repeats its result.
            if result is not None and not (is_change and run_id != await store.run_id()):
                # A stuck worker sends no heartbeat, so a resent copy may still be queued. Cancel it.
                if attempt and envelope.job.queue != BUILD:
                    with contextlib.suppress(RedisError):
                        await store.jobs.cancel(envelope.id)
                return result
        raise Refusal("A worker stopped each time it took this on, perhaps out of memory. Try something smaller.")

    async def _result(self, pending: _PendingJob) -> AnyResult | None:
        """Wait for a job's result, passing on its progress. Return None if the job was lost."""
        queue, taken, unserved, lost = pending.envelope.job.queue, False, 0, 0
        while lost < _POLLS_TO_BE_SURE:
            try:
                async with asyncio.timeout(_POLL_SECONDS):
                    result = await pending.results.get()
            except TimeoutError:
                job_state = await self._check_state(pending)
                taken = taken or job_state.held
                lost = lost + 1 if not job_state.held and (taken or not job_state.waiting) else 0
                unserved = 0 if job_state.served or self.ensure_worker(queue) else unserved + 1
                if unserved >= _POLLS_TO_BE_SURE:
                    raise Refusal(
                        f"No worker is serving the {queue} queue. The operator can start one with: bray worker"
                    ) from None
                continue
            if not isinstance(result, Progress):
                return result
            taken = True
            if pending.on_progress:
                await pending.on_progress(result)
        return None

    async def _check_state(self, pending: _PendingJob) -> JobState:
        """Renew a job's pending change and return the job's state. Raise a Refusal if it is cancelled or expired."""
        job = pending.envelope.job
        if pending.pending_change:
            await self._store.jobs.keep_pending(job.origin.space, pending.pending_change)
        job_state = await self._store.jobs.job_state(job.queue, pending.envelope.id)
        if job_state.cancelled and pending.results.empty():
            raise Refusal(CANCELLED)
        if job.queue != BUILD and time.monotonic() - pending.began > EXPIRY_SECONDS:
            raise Refusal("That waited too long for a worker, so I have dropped it. Try again in a minute.")
        return job_state

    async def _listen(self) -> None:
        while True:
            try:
                envelope = await self._store.jobs.next_result(self._inbox)
            except RedisError, Refusal:  # each waiting job sees the error in its own poll, and reports it
                await asyncio.sleep(0.2)
                continue
            if envelope and envelope.id in self._pending:
                self._pending[envelope.id].results.put_nowait(envelope.result)
