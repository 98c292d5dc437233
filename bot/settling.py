"""Waits for a space's events to be carried out."""

import asyncio

from bot.services import Services
from core.corpora.events import AnyEvent
from core.errors import Refusal
from core.jobs import Place
from core.jobs.community import Tend

_PAUSE_SECONDS = 0.05


async def settle(services: Services, space: str, event: AnyEvent | None = None) -> int:
    """Wait for a recorded event, and return how many lines it removed. Without one, wait for all so far."""
    registry = services.desk.registry
    if not event:
        event = await registry.mark(space)
    while True:
        try:
            await services.workers.ask(Tend(Place(space, ())))  # at once, if another worker is at it
        except Refusal as refusal:
            raise Refusal(f"That is recorded, and will be finished as soon as it can be. {refusal}") from None
        if (removed := await registry.receipt(event)) is not None:
            await services.committed()
            return removed
        await asyncio.sleep(_PAUSE_SECONDS)
