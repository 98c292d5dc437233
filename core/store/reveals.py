"""When each round of `!game` is to be revealed. It is stored, so that any bot can do that, even after a restart."""

import time
from typing import NamedTuple

from core.store import keys
from core.store.client import Client


class Reveal(NamedTuple):
    space: str
    channel: str
    round: str  # its id


class RevealsClient(Client):
    async def schedule(self, reveal: Reveal, when: float) -> None:
        await self.redis.zadd(keys.REVEALS, {" ".join(reveal): when})

    async def cancel(self, reveal: Reveal) -> None:
        await self.redis.zrem(keys.REVEALS, " ".join(reveal))

    async def due(self) -> dict[Reveal, float]:
        """Return the reveals that are due, each with the seconds by which it is late."""
        now = time.time()
        stored = await self.redis.zrangebyscore(keys.REVEALS, "-inf", now, withscores=True)
        return {Reveal(*name.decode().split(" ")): now - when for name, when in stored}
