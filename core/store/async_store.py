"""The bot's connection to Redis, with a client for each subject. Every call is awaited."""

import asyncio
import time
from typing import Any, NamedTuple

import redis.asyncio

from core.store import keys, staging
from core.store.aof import is_damaged, request_aof_rewrite
from core.store.catch_up import CatchUpClient
from core.store.codec import Codec
from core.store.events import EventsClient
from core.store.jobs import JobsClient
from core.store.key_check import check_key, check_new_connections
from core.store.outages import with_retries, with_timeout
from core.store.platforms import PlatformsClient
from core.store.privacy import PrivacyClient
from core.store.reveals import RevealsClient
from core.store.settings import SettingsClient
from core.store.state import StateClient
from core.store.store import Store
from core.store.training import TrainingClient
from core.store.uploads import UploadsClient

NO_DISK = "MISCONF"  # how Redis begins the error when it cannot write its file
_REPAIR_SECONDS = 30
_FSYNC_MILLISECONDS = 3000  # Redis normally syncs each second, but never with `appendfsync no`


class Durability(NamedTuple):
    """How a Redis keeps its data. None stands for what a hosted one does not report."""

    logged: bool | None  # the append-only file is on
    synced: bool  # changes reach the disk in time, as far as Redis can say
    rewrites: bool  # it rewrites the file when asked
    eviction: str | None


class AsyncStore:
    def __init__(self, url: str, key: bytes | None = None) -> None:
        # Calls set their own time limits: see `outages`.
        pool = redis.asyncio.BlockingConnectionPool.from_url(url, socket_connect_timeout=3, socket_timeout=None)
        self.redis: Any = redis.asyncio.Redis.from_pool(pool)
        self.url, self.codec = url, Codec(key)
        check_new_connections(pool, self.codec)
        shared = self.redis, self.codec
        self.events, self.jobs, self.platforms = EventsClient(*shared), JobsClient(*shared), PlatformsClient(*shared)
        self.privacy, self.settings, self.state = PrivacyClient(*shared), SettingsClient(*shared), StateClient(*shared)
        self.catch_up, self.training = CatchUpClient(*shared), TrainingClient(*shared)
        self.reveals = RevealsClient(*shared)
        self.uploads = UploadsClient(*shared, staging.Leases(Store(url).redis))

    async def aclose(self) -> None:
        await self.redis.aclose()

    async def check_key(self) -> None:
        check_key(await with_timeout(self.redis.get(keys.KEY_CHECK)), self.codec)

    async def durable(self) -> bool:
        """Return once all that Redis has done so far is in its append-only file.

        From Redis 7.2 on, that means on the disk. Older servers can only say that they have handed it to the OS. So can
        one that does not sync in time, and then this returns False.
        """
        info, began = await with_timeout(self.redis.info()), time.monotonic()
        if not info.get("aof_enabled"):
            return True
        while is_damaged(info, await with_timeout(self.redis.get(keys.AOF_REPAIRED))):  # a build worker is rewriting it
            if time.monotonic() - began > _REPAIR_SECONDS:
                raise redis.ResponseError(NO_DISK)
            await asyncio.sleep(0.1)
            info = await with_timeout(self.redis.info())
        pipe = self.redis.pipeline(transaction=False)
        pipe.set(keys.DURABLE, 1)  # WAITAOF needs a write on this connection
        pipe.execute_command("WAITAOF", 1, 0, _FSYNC_MILLISECONDS)
        replies = await with_timeout(pipe.execute(raise_on_error=False))
        refused = any(isinstance(reply, redis.ResponseError) for reply in replies)
        late = not refused and not replies[-1][0]
        while (refused or late) and info.get("aof_buffer_length"):
            if info.get("aof_last_write_status", "ok") != "ok":
                raise redis.ResponseError(NO_DISK)
            await asyncio.sleep(0.01)
            info = await with_timeout(self.redis.info("persistence"))
        return not late

    async def run_id(self) -> str:
        """Return Redis's run id. It changes at a restart, which may have lost the latest writes."""
        return str((await with_retries(lambda: self.redis.info("server"))).get("run_id"))

    async def rewrite_aof(self) -> None:
        await request_aof_rewrite(self.redis)

    async def durability(self) -> Durability:
        """Try what Bray needs of Redis, for `bray doctor`."""
        info, synced, rewrites = await self.redis.info(), await self.durable(), True
        logged = bool(info["aof_enabled"]) if "aof_enabled" in info else None
        if logged is not False:
            try:
                await self.redis.bgrewriteaof()
            except redis.ResponseError as error:
                rewrites = "in progress" in str(error)
        return Durability(logged, synced, rewrites, info.get("maxmemory_policy"))

    async def seeded(self) -> bytes | None:
        return bytes(stored) if (stored := await self.redis.get(keys.SEEDS)) else None

    async def mark_seeded(self, digest: bytes) -> None:
        await self.redis.set(keys.SEEDS, digest)
