"""Which spaces Bray is in. One that removes it is wiped after a grace period; an outage is no removal."""

import logging
import time
from collections.abc import Iterable

from bot.services import Services

log = logging.getLogger(__name__)


class Presence:
    def __init__(self, services: Services) -> None:
        self._platforms, self._days = services.store.platforms, services.settings.grace_days

    async def arrive(self, space: str) -> None:
        """Bray is in it, which calls off any wipe."""
        await self._platforms.arrive(space)

    async def leave(self, space: str) -> None:
        if await self._platforms.leave(space, time.time() + self._days * 24 * 3600):
            log.warning("Bray is no longer in %s. Unless it returns, that is wiped in %g days.", space, self._days)

    async def sync_spaces(self, platform: str, spaces: Iterable[str]) -> None:
        """`spaces` are all that the platform says Bray is in, reachable or not. The rest removed it unseen."""
        present = set(spaces)
        await self._platforms.arrive(*present)
        for space in await self._platforms.met() - present:
            if space.startswith(f"{platform}:"):
                await self.leave(space)
