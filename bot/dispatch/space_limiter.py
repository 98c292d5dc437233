"""Limits how many jobs a space has with the workers, so that its flood waits in the bot and delays no other space."""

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
        self._job_counts: Counter[Hashable] = Counter()

    @contextlib.asynccontextmanager
    async def slot(self, key: Hashable, slots: int, on_wait: Callable[[], Awaitable[object]]) -> AsyncIterator[None]:
        """Hold one of a key's slots, first come, first served.

        `on_wait` is called once a second while waiting, and may raise to give up.
        """
        if self._job_counts[key] >= _MOST_WAITING:
            raise Refusal("This server is asking for more than I can answer. Try again in a minute.")
        semaphore = self._slots.get(key) or self._slots.setdefault(key, asyncio.Semaphore(slots))
        self._job_counts[key] += 1
        try:
            await (_acquire(semaphore, on_wait) if semaphore.locked() else semaphore.acquire())
            try:
                yield
            finally:
                semaphore.release()
        finally:
            self._job_counts[key] -= 1
            if not self._job_counts[key]:
                del self._job_counts[key], self._slots[key]


async def _acquire(semaphore: asyncio.Semaphore, on_wait: Callable[[], Awaitable[object]]) -> None:
    acquiring = asyncio.create_task(semaphore.acquire())
    try:
        while not (await asyncio.wait([acquiring], timeout=_POLL_SECONDS))[0]:
            await on_wait()
    except BaseException:
        if not acquiring.cancel():
            semaphore.release()
        raise
