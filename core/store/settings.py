"""Each space's `!config` settings."""

import time
from collections.abc import Callable
from typing import Any

from core.config import Config
from core.store import keys
from core.store.client import Client
from core.store.outages import with_retries

_NEW_REQUEST_SECONDS = 1.5  # how long a new request waits for Redis; a slash command must be answered in 3


class SettingsClient(Client):
    async def config(self, space: str) -> Config:
        stored = await with_retries(lambda: self.redis.get(keys.config(space)), _NEW_REQUEST_SECONDS)
        return self.codec.load(stored, Config) if stored else Config()

    async def configure(self, space: str, change: Callable[[Config], Config]) -> None:
        async def attempt(pipe: Any) -> None:
            changed = change(await self.config(space))
            pipe.multi()
            pipe.set(keys.config(space), self.codec.dump(changed))
            pipe.zadd(keys.EVENT_QUEUE, {space: time.time()}, xx=True, lt=True)  # its retention may be shorter now

        await self.redis.transaction(attempt, keys.config(space))
