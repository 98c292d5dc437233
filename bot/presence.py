"""Tracks which spaces Bray is in. A space that removes Bray is wiped after a grace period; an outage does not count."""

import logging
import time
from collections.abc import Iterable

from bot.services import Services

log = logging.getLogger(__name__)


class Presence:
    def __init__(self, services: Services) -> None:
        self._platforms, self._days = services.store.platforms, services.settings.grace_days

    async def arrive(self, space: str) -> None:
        """Record that Bray is in a space, which cancels any scheduled wipe."""
        await self._platforms.arrive(space)

    async def leave(self, space: str) -> None:
        if await self._platforms.leave(space, time.time() + self._days * 24 * 3600):
            log.warning("Bray is no longer in %s. Unless it returns, that is wiped in %g days.", space, self._days)

    async def sync_spaces(self, platform: str, spaces: Iterable[str]) -> None:
        """Record `spaces`, the platform's full list including unreachable ones, as joined, and its others as left."""
        present = set(spaces)
        await self._platforms.arrive(*present)
        for space in await self._platforms.joined_spaces() - present:
            if space.startswith(f"{platform}:"):
                await self.leave(space)
