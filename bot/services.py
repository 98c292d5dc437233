"""The settings, store and workers that commands and adapters share."""

import contextlib
import secrets
import time
from collections import OrderedDict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from redis import RedisError

from bot.channel_source import ChannelSource
from bot.dispatch.workers import Workers
from bot.terminal_channels import TerminalChannels
from core.errors import Refusal
from core.settings import Settings
from core.store.async_store import AsyncStore
from core.store.jobs import PendingChange
from core.text.numbers import counted


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: AsyncStore
    workers: Workers
    channel_sources: dict[str, ChannelSource] = field(default_factory=dict)  # by name of connected platform
    reading: set[tuple[str, str]] = field(default_factory=set)  # the channels whose history this process is reading
    recent: OrderedDict[tuple[str, str], bytes] = field(default_factory=OrderedDict)  # `Speak.recent`, by channel

    def channel_source(self, space: str) -> ChannelSource:
        return self.channel_sources.get(space.partition(":")[0]) or TerminalChannels()

    @contextlib.asynccontextmanager
    async def pending_change(self, space: str, label: str, *, counts: bool = True) -> AsyncIterator[PendingChange]:
        """List a change as pending during the block.

        If `counts`, refuse when the space has too many pending already.
        """
        pending_change, limit = PendingChange(secrets.token_hex(6), label, time.time()), self.settings.max_queued_jobs
        try:
            await self.store.jobs.keep_pending(space, pending_change)
            if (
                counts
                and pending_change.id not in [one.id for one in await self.store.jobs.pending_changes(space)][:limit]
            ):
                raise Refusal(
                    f"This server already has {counted(limit, 'job')} waiting. Try again when !jobs shows fewer."
                )
            yield pending_change
        finally:
            with contextlib.suppress(RedisError):  # the entry expires by itself
                await self.store.jobs.drop_pending(space, pending_change.id)

    async def committed(self) -> None:
        """Wait until a change is on disk, and start workers for any training that it queued.

        Call before reporting success.
        """
        await self.store.durable()
        await self.workers.resume_trainings()
