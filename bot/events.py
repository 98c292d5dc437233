"""Waits for a space's events to be applied."""

import asyncio

from bot.dispatch.workers import WorkerBug
from bot.services import Services
from core.corpora.events import AnyEvent
from core.errors import Refusal, apology
from core.jobs import Origin
from core.jobs.events import ApplyEvents
from core.store.events import FAILING
from core.store.outages import with_retries

_PAUSE_SECONDS = 0.05
_RECORDED = "That is recorded, and will be finished as soon as it can be."


async def wait_for_event(services: Services, space: str, event: AnyEvent | None = None) -> int:
    """Wait until a recorded event is applied, and return how many lines it removed.

    Without `event`, wait for all events recorded so far.
    """
    events = services.store.events
    if not event:
        event = await events.add_barrier(space)
    while True:
        try:
            # This returns at once if another worker is already applying the space's events.
            await services.workers.ask(ApplyEvents(Origin(space, ())))
            waiting = await with_retries(lambda: events.backlog(space))
            removed = await with_retries(lambda: events.receipt(event))
        except Refusal as refusal:
            raise Refusal(f"{_RECORDED} {refusal}") from None
        except WorkerBug as bug:
            raise Refusal(f"{_RECORDED} {apology(str(bug))}") from None
        if removed == FAILING:
            raise Refusal(f"{_RECORDED} It has failed so far, and I keep trying. The operator should read the log.")
        if removed is not None:
            await services.committed()
            return removed
        if not waiting:  # the event was damaged, or lost when Redis was killed
            await events.record(space, event)
        await asyncio.sleep(_PAUSE_SECONDS)
