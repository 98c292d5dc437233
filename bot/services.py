"""What commands and adapters work with."""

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
    channel_sources: dict[str, ChannelSource] = field(default_factory=dict)  # of the platforms that are connected
    reading: set[tuple[str, str]] = field(default_factory=set)  # the channels whose history this process is reading
    recent: OrderedDict[tuple[str, str], bytes] = field(default_factory=OrderedDict)  # by channel: see Speak

    def channel_source(self, space: str) -> ChannelSource:
        return self.channel_sources.get(space.partition(":")[0]) or TerminalChannels()

    @contextlib.asynccontextmanager
    async def pending_change(self, space: str, label: str, *, counts: bool = True) -> AsyncIterator[PendingChange]:
        """A place among the space's queued changes, of which there are only so many."""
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
            with contextlib.suppress(RedisError):  # it lapses by itself
                await self.store.jobs.drop_pending(space, pending_change.id)

    async def committed(self) -> None:
        """Between a change and saying that it is done. It may also have queued an RNN's retraining."""
        await self.store.durable()
        await self.workers.resume_trainings()
