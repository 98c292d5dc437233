"""Asks the workers for a job and awaits its answer: sending it again if it is lost, and giving up in time."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, cast

from redis import RedisError

from bot.dispatch.sender import Sender
from bot.dispatch.shares import Shares
from core.errors import Refusal
from core.jobs import BUILD, CANCELLED, RNN_TRAIN, Change, Crashed, Job, Place, Progress, Refused, Result, Unfit
from core.jobs.changes import Repair
from core.jobs.orders import AnyJob, AnyResult, Order
from core.store.codec import Damaged
from core.store.desk import Desk, Signs
from core.store.outages import patiently
from core.store.records import Ticket

OnProgress = Callable[[Progress], Awaitable[None]]
EXPIRY_SECONDS = 120  # for a job that builds nothing; a slow machine's first launch compiles for a minute
_POLL_SECONDS = 1.0
_POLLS_TO_BE_SURE = 3  # a worker's signs of life come once a second
_ATTEMPTS = 3
_MOST_REPAIRS = 20  # for one job
_AT_ONCE = 2  # of one space's jobs in one queue; its changes go one at a time


class WorkerBug(Exception):
    """The worker has logged it under this reference."""


@dataclass(frozen=True)
class _Errand:
    order: Order
    ticket: Ticket | None
    on_progress: OnProgress | None
    results: asyncio.Queue[AnyResult] = field(default_factory=asyncio.Queue)
    began: float = field(default_factory=time.monotonic)


class Workers:
    def __init__(self, url: str, desk: Desk, summon: Callable[[str], bool] = lambda queue: False) -> None:
        """`summon` starts a worker for a queue, if this process may, and says whether one is on its way."""
        self._sender, self._desk, self.summon = Sender(url), desk, summon
        self.on_job: Callable[[Job[Any], str], None] = lambda job, outcome: None  # for metrics
        self._inbox, self._shares = secrets.token_hex(8), Shares()
        self._errands: dict[str, _Errand] = {}
        self._listener = asyncio.create_task(self._listen())

    async def aclose(self) -> None:
        self._listener.cancel()
        await asyncio.wait([self._listener])
        await self._sender.aclose()

    async def available(self, queue: str) -> bool:
        return self.summon(queue) or await self._desk.alive(queue)

    async def ask[R: Result](
        self, job: Job[R], ticket: Ticket | None = None, on_progress: OnProgress | None = None
    ) -> R:
        """A Change needs a ticket, which is kept listed until the answer comes."""
        repaired: set[str] = set()
        while True:
            order = Order(ticket.id if ticket else secrets.token_hex(6), self._inbox, cast(AnyJob, job), time.time())
            result = await self._run(_Errand(order, ticket, on_progress))
            if isinstance(result, Refused):
                raise Refusal(result.message)
            if isinstance(result, Crashed):
                raise WorkerBug(order.id)
            if not isinstance(result, Unfit):
                return cast(R, result)
            if result.model in repaired or len(repaired) == _MOST_REPAIRS:
                raise Damaged
            repaired.add(result.model)
            await self.ask(Repair(Place(result.space, ()), result.model))
            if await self._desk.has_lessons():  # an RNN is not rebuilt, but trained again
                self.summon(RNN_TRAIN)

    async def ask_or_none[R: Result](self, job: Job[R]) -> R | None:
        """For an extra that a reply can do without."""
        try:
            return await self.ask(job)
        except Refusal:
            return None

    async def _run(self, errand: _Errand) -> AnyResult:
        id, job, outcome = errand.order.id, errand.order.job, "abandoned"
        self._errands[id], changes = errand, isinstance(job, Change)
        self.summon(job.queue)
        try:
            share = (job.place.space, job.queue, changes)
            async with self._shares.place(share, 1 if changes else _AT_ONCE, lambda: self._look(errand)):
                result = await self._follow(errand)
            outcome = {Refused: "refused", Crashed: "crashed"}.get(type(result), "done")
            return result
        finally:
            del self._errands[id]
            self.on_job(job, outcome)
            if outcome == "abandoned" and job.queue != BUILD:  # so that a backlog is skipped, and not worked off
                with contextlib.suppress(RedisError):
                    await self._desk.cancel(id)

    async def _follow(self, errand: _Errand) -> AnyResult:
        order, desk = errand.order, self._desk
        changes = isinstance(order.job, Change)
        for attempt in range(_ATTEMPTS):
            run = changes and await desk.run_id()
            if errand.ticket:
                await desk.want(order.job.place.space, errand.ticket)
            await patiently(lambda: self._sender.send(order.job.queue, order.id, desk.codec.dump(order)))
            result = await self._result(errand)
            # A Redis that has started again may have lost the change. If it has not, the worker only reports again.
            if result is not None and not (changes and run != await desk.run_id()):
                if attempt and order.job.queue != BUILD:  # a stuck worker gives no sign of life, so a copy may wait
                    with contextlib.suppress(RedisError):
                        await desk.cancel(order.id)
                return result
        raise Refusal("A worker stopped each time it took this on, perhaps out of memory. Try something smaller.")

    async def _result(self, errand: _Errand) -> AnyResult | None:
        """None if the job was lost."""
        queue, taken, unserved, lost = errand.order.job.queue, False, 0, 0
        while lost < _POLLS_TO_BE_SURE:
            try:
                async with asyncio.timeout(_POLL_SECONDS):
                    result = await errand.results.get()
            except TimeoutError:
                signs = await self._look(errand)
                taken = taken or signs.held
                lost = lost + 1 if not signs.held and (taken or not signs.waiting) else 0
                unserved = 0 if signs.served or self.summon(queue) else unserved + 1
                if unserved >= _POLLS_TO_BE_SURE:
                    raise Refusal(
                        f"No worker is serving the {queue} queue. The operator can start one with: bray worker"
                    ) from None
                continue
            if not isinstance(result, Progress):
                return result
            taken = True
            if errand.on_progress:
                await errand.on_progress(result)
        return None

    async def _look(self, errand: _Errand) -> Signs:
        """Keep a job listed, unless it has been cancelled or has expired."""
        job = errand.order.job
        if errand.ticket:
            await self._desk.want(job.place.space, errand.ticket)
        signs = await self._desk.signs(job.queue, errand.order.id)
        if signs.cancelled and errand.results.empty():
            raise Refusal(CANCELLED)
        if job.queue != BUILD and time.monotonic() - errand.began > EXPIRY_SECONDS:
            raise Refusal("That waited too long for a worker, so I have dropped it. Try again in a minute.")
        return signs

    async def _listen(self) -> None:
        while True:
            try:
                answer = await self._desk.next_answer(self._inbox)
            except RedisError, Refusal:  # those who wait find out for themselves, and say so
                await asyncio.sleep(0.2)
                continue
            if answer and answer.id in self._errands:
                self._errands[answer.id].results.put_nowait(answer.result)
