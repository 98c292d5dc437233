"""Sends jobs to the workers through Celery, and awaits their answers."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast

from kombu.exceptions import OperationalError
from redis import RedisError

from core.broker import celery_app
from core.errors import Refusal
from core.jobs import BUILD, CANCELLED, TASK, Crashed, Job, Place, Progress, R, Refused, Unfit
from core.jobs.changes import Repair
from core.jobs.orders import AnyJob, AnyResult, Order
from core.store.codec import Damaged
from core.store.desk import Desk
from core.store.records import Ticket

OnProgress = Callable[[Progress], Awaitable[None]]
_POLL_SECONDS = 1.0
_POLLS_TO_BE_SURE = 3  # a worker's signs of life come once a second
_ATTEMPTS = 3
_MOST_REPAIRS = 20  # for one job
_LONGEST_LOOK = 120  # seconds to wait for a job that builds nothing


class WorkerBug(Exception):
    """The worker has logged it under this reference."""


class Workers:
    def __init__(self, url: str, desk: Desk, summon: Callable[[str], bool] = lambda queue: False) -> None:
        """`summon` starts a worker for a queue, if this process may, and says whether one is on its way."""
        self._app, self._desk, self.summon = celery_app(url), desk, summon
        self._sender = ThreadPoolExecutor(1, "celery")  # Celery's client blocks
        self._producer: Any = None
        self._inbox = secrets.token_hex(8)
        self._waiting: dict[str, asyncio.Queue[AnyResult]] = {}
        self._listener = asyncio.create_task(self._listen())

    async def aclose(self) -> None:
        self._listener.cancel()
        await asyncio.wait([self._listener])
        await asyncio.wrap_future(self._sender.submit(self._disconnect))
        self._sender.shutdown()

    async def available(self, queue: str) -> bool:
        return self.summon(queue) or await self._desk.alive(queue)

    async def ask(self, job: Job[R], ticket: Ticket | None = None, on_progress: OnProgress | None = None) -> R:
        """A Change needs a ticket, which is kept listed until the answer comes."""
        repaired: set[str] = set()
        while isinstance(result := await self._ask(job, ticket, on_progress), Unfit):
            if result.model in repaired or len(repaired) == _MOST_REPAIRS:
                raise Damaged
            repaired.add(result.model)
            await self.ask(Repair(Place(result.space, ()), result.model))
        return result

    async def _ask(self, job: Job[R], ticket: Ticket | None, on_progress: OnProgress | None) -> R | Unfit:
        order = Order(ticket.id if ticket else secrets.token_hex(6), self._inbox, cast(AnyJob, job))
        results = self._waiting[order.id] = asyncio.Queue()
        self.summon(job.queue)
        try:
            await self._send(order, ticket)
            result = await self._follow(order, results, ticket, on_progress)
        finally:
            del self._waiting[order.id]
        if isinstance(result, Refused):
            raise Refusal(result.message)
        if isinstance(result, Crashed):
            raise WorkerBug(order.id)
        return cast(R, result)

    async def ask_or_none(self, job: Job[R]) -> R | None:
        """For an extra that a reply can do without."""
        try:
            return await self.ask(job)
        except Refusal:
            return None

    async def _follow(
        self,
        order: Order,
        results: asyncio.Queue[AnyResult],
        ticket: Ticket | None,
        on_progress: OnProgress | None,
    ) -> AnyResult:
        job, began = order.job, time.monotonic()
        attempts, taken, unserved, lost = 1, False, 0, 0
        while True:
            try:
                async with asyncio.timeout(_POLL_SECONDS):
                    result = await results.get()
            except TimeoutError:
                pass
            else:
                if not isinstance(result, Progress):
                    return result
                taken = True
                if on_progress:
                    await on_progress(result)
                continue
            if ticket:
                await self._desk.want(job.place.space, ticket)
            signs = await self._desk.signs(job.queue, order.id)
            if signs.cancelled and results.empty():
                raise Refusal(CANCELLED)
            taken = taken or signs.held
            unserved = 0 if signs.served or self.summon(job.queue) else unserved + 1
            lost = lost + 1 if not signs.held and (taken or not signs.waiting) else 0
            if unserved >= _POLLS_TO_BE_SURE:
                raise Refusal(
                    f"No worker is serving the {job.queue} queue. The operator can start one with: bray worker"
                )
            if job.queue != BUILD and time.monotonic() - began > _LONGEST_LOOK:
                raise Refusal("The workers are too busy to answer. Try again in a minute.")
            if lost >= _POLLS_TO_BE_SURE:
                if attempts == _ATTEMPTS:
                    raise Refusal(
                        "A worker stopped each time it took this on, perhaps out of memory. Try a smaller file."
                    )
                attempts, taken, lost = attempts + 1, False, 0
                await self._send(order, ticket)

    async def _send(self, order: Order, ticket: Ticket | None) -> None:
        if ticket:
            await self._desk.want(order.job.place.space, ticket)
        await asyncio.wrap_future(self._sender.submit(self._publish, order))

    def _publish(self, order: Order) -> None:
        for last_try in (False, True):  # a kept connection may have been closed since its last use
            try:
                self._producer = self._producer or self._app.amqp.Producer(self._app.connection_for_write())
                self._app.send_task(
                    TASK,
                    (self._desk.codec.dump(order),),
                    task_id=order.id,
                    queue=order.job.queue,
                    producer=self._producer,
                    ignore_result=True,
                )
                return
            except (OperationalError, RedisError) as error:
                self._disconnect()
                if last_try:
                    raise RedisError from error

    def _disconnect(self) -> None:
        if self._producer:
            self._producer.connection.collect()
            self._producer = None

    async def _listen(self) -> None:
        while True:
            try:
                answer = await self._desk.next_answer(self._inbox)
            except (RedisError, Refusal):  # those who wait find out for themselves, and say so
                await asyncio.sleep(0.2)
                continue
            if answer and answer.id in self._waiting:
                self._waiting[answer.id].put_nowait(answer.result)
