"""Tracks the channels whose events Bray may have missed, and runs a comparison for each in the background."""

import asyncio
import logging
from collections.abc import Iterable

from redis import RedisError

from bot.dispatch.workers import WorkerBug
from bot.learning.comparison import Comparison
from bot.services import Services
from core.errors import Refusal
from core.logs import log_bug

log = logging.getLogger(__name__)

TASK = "to catch up with a channel"


class Gaps:
    def __init__(self, services: Services) -> None:
        self._services = services
        # By space. All the channels of a space that is not listed are behind, as they are when Bray starts.
        self._behind: dict[str, set[str]] = {}
        self._running: dict[tuple[str, str], tuple[asyncio.Task[None], set[str | None]]] = {}

    def note(self, space: str, channel: str | None = None) -> None:
        """Note a gap in one channel's events, or in all a space's. A comparison that began before it is stopped."""
        if channel is None:
            self._behind.pop(space, None)
        elif space in self._behind:
            self._behind[space].add(channel)
        for key in [key for key in self._running if key[0] == space and channel in (None, key[1])]:
            self._running.pop(key)[0].cancel()

    def is_behind(self, space: str, channel: str) -> bool:
        return space not in self._behind or channel in self._behind[space]

    def note_events(self, space: str, channel: str, ids: Iterable[str]) -> None:
        """Have a running comparison leave these messages to the events that told of them."""
        if running := self._running.get((space, channel)):
            running[1].update(ids)

    def catch_up(self, space: str, learned: Iterable[str]) -> None:
        """Start a comparison for each of a space's learned channels that is behind and has none running."""
        self._behind[space] = {channel for channel in learned if self.is_behind(space, channel)}
        for channel in self._behind[space]:
            if (space, channel) not in self._running:
                live: set[str | None] = set()
                task = asyncio.create_task(self._compare(space, channel, live), name=TASK)
                self._running[space, channel] = task, live

    async def stop(self, platform: str) -> None:
        tasks = [task for (space, _), (task, _) in self._running.items() if space.startswith(f"{platform}:")]
        for space in [space for space in self._behind if space.startswith(f"{platform}:")]:
            self.note(space)
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _compare(self, space: str, channel: str, live: set[str | None]) -> None:
        try:
            await Comparison(self._services, space, channel, live).run()
            self._behind.get(space, set()).discard(channel)
        except (Refusal, RedisError, WorkerBug) as error:
            log.info("Catching up with channel %s in %s must wait for the next review. %s", channel, space, error)
        except Exception as error:
            log_bug(log, TASK, error)
        if self._running.get((space, channel), (None,))[0] is asyncio.current_task():
            del self._running[space, channel]
