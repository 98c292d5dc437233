"""Background tasks, which no reply waits for."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine

from redis import RedisError

from core.logs import log_bug

log = logging.getLogger(__name__)

_RETRY_SECONDS = 2


class Background:
    def __init__(self, purpose: str) -> None:
        self._purpose = purpose
        self.tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work, name=self._purpose)
        self.tasks.add(task)
        task.add_done_callback(self._done)
        return task

    async def stop(self, grace: float = 0) -> None:
        if self.tasks:
            await asyncio.wait(self.tasks, timeout=grace)
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*self.tasks, return_exceptions=True)

    def _done(self, task: asyncio.Task[None]) -> None:
        self.tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log_bug(log, self._purpose, error)


async def retry_on_redis_error(work: Callable[[], Awaitable[None]]) -> None:
    """Run `work`, retrying until Redis is back. For events that Discord sends only once."""
    while True:
        try:
            return await work()
        except RedisError:
            await asyncio.sleep(_RETRY_SECONDS)
