"""A space has only a few jobs with the workers at once, so that its flood waits here and not ahead of other spaces."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable

from core.errors import Refusal

_MOST_WAITING = 500
_POLL_SECONDS = 1


class SpaceLimiter:
    def __init__(self) -> None:
        self._slots: dict[Hashable, asyncio.Semaphore] = {}
        self._wanting: Counter[Hashable] = Counter()

    @contextlib.asynccontextmanager
    async def slot(self, key: Hashable, slots: int, meanwhile: Callable[[], Awaitable[object]]) -> AsyncIterator[None]:
        """First come, first served. `meanwhile` is called at each second of waiting, and may give up by raising."""
        if self._wanting[key] >= _MOST_WAITING:
            raise Refusal("This server is asking for more than I can answer. Try again in a minute.")
        semaphore = self._slots.get(key) or self._slots.setdefault(key, asyncio.Semaphore(slots))
        self._wanting[key] += 1
        try:
            await (_acquire(semaphore, meanwhile) if semaphore.locked() else semaphore.acquire())
            try:
                yield
            finally:
                semaphore.release()
        finally:
            self._wanting[key] -= 1
            if not self._wanting[key]:
                del self._wanting[key], self._slots[key]


async def _acquire(semaphore: asyncio.Semaphore, meanwhile: Callable[[], Awaitable[object]]) -> None:
    acquiring = asyncio.create_task(semaphore.acquire())
    try:
        while not (await asyncio.wait([acquiring], timeout=_POLL_SECONDS))[0]:
            await meanwhile()
    except BaseException:
        if not acquiring.cancel():
            semaphore.release()
        raise
