"""Follows learned channels. Adapters report every message, edit and deletion here, from any channel."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Mapping

from redis import RedisError

from bot.channel_source import ChannelMessage, ChannelSource
from bot.learning.comparison import THREAD
from bot.learning.gaps import Gaps
from bot.learning.history import HistoryReader
from bot.learning.lines import learnable
from bot.services import Services
from core.corpora.events import AnyEvent, Deleted, Forgotten, MessagesAdded, ThreadDeleted
from core.errors import Refusal
from core.jobs import BUILD
from core.lines import Line
from core.logs import log_bug

log = logging.getLogger(__name__)
_MOST_WAITING = 50_000  # events; beyond this no worker is keeping up, and new messages are left for later
_RETRIES, _RETRY_SECONDS = 300, 2
_LOOK_UP_SECONDS = 1.5  # a slash command must be answered in 3


class Listener:
    def __init__(self, services: Services) -> None:
        self._services, self._events = services, services.store.events
        self._readers: set[asyncio.Task[None]] = set()
        self._gaps = Gaps(services)

    @contextlib.asynccontextmanager
    async def attached(self, platform: str, source: ChannelSource) -> AsyncIterator[None]:
        """Register a platform's channels for the length of the block. `platform` is the prefix of its spaces' names."""
        self._services.channel_sources[platform] = source
        try:
            yield
        finally:
            await self._gaps.stop(platform)
            del self._services.channel_sources[platform]
            mine = [reader for reader in self._readers if reader.get_name() == platform]
            for reader in mine:
                reader.cancel()
            await asyncio.gather(*mine, return_exceptions=True)

    async def learned_channels(self, space: str) -> list[str]:
        """Return the ids of a space's learned channels, or none if Redis is away, which the router then reports."""
        with contextlib.suppress(RedisError, Refusal, TimeoutError):
            async with asyncio.timeout(_LOOK_UP_SECONDS):
                return await self._events.channel_ids(space)
        return []

    def note_gap(self, space: str, channel: str | None = None) -> None:
        """Note that events may have been lost, in a channel or a whole space. The next review catches up with them."""
        self._gaps.note(space, channel)

    async def add_message(self, space: str, channel: str, message: ChannelMessage) -> None:
        """Record a new message, if its channel is being learned."""
        if not self._services.settings.learn_from_chat:
            return
        self._gaps.note_events(space, channel, [message.id])
        try:
            known = await self._events.channel(space, channel)
            if known and known.following and message.time >= known.began:  # older ones come with the history
                await self._add_message(space, channel, message)
        except RedisError:
            self.note_gap(space, channel)

    async def edit(self, space: str, channel: str, message: ChannelMessage) -> None:
        """Record an edit. Call it only when the text has changed; empty text counts as a deletion."""
        self._gaps.note_events(space, channel, [message.id])
        lines: tuple[Line, ...] = ()
        with contextlib.suppress(RedisError):
            known = await self._events.channel(space, channel) if self._services.settings.learn_from_chat else None
            if known and known.following:
                lines = await learnable(self._services, space, [message])
        await self._remove(space, channel, Deleted(channel, {message.id: message.time}, lines))

    async def delete(self, space: str, channel: str, messages: Mapping[str, float]) -> None:
        """Record deletions. `messages` maps each message's id to its `ChannelMessage.time`."""
        self._gaps.note_events(space, channel, messages)
        if messages:
            await self._remove(space, channel, Deleted(channel, dict(messages)))

    async def delete_thread(self, space: str, channel: str, thread: str) -> None:
        self._gaps.note_events(space, channel, [THREAD + thread])
        await self._remove(space, channel, ThreadDeleted(channel, thread))

    async def review(self, space: str) -> None:
        """Check each learned channel for deletion or a new name or privacy.

        Resume any unfinished history, and catch up with any gap.
        """
        source, channels = self._services.channel_source(space), await self._events.channels(space)
        for known in channels:
            id = known.info.id
            info = await source.channel_info(space, id)
            if info != known.info or await self._events.backlog(space):  # a queued event may carry outdated info
                await self._record(space, MessagesAdded(info) if info else Forgotten(channels=(id,)))
            wanted = info and known.unread and self._services.settings.learn_from_chat
            if wanted and (space, id) not in self._services.reading:
                reader = asyncio.create_task(self._resume(source, space, id), name=space.partition(":")[0])
                self._readers.add(reader)
                reader.add_done_callback(self._readers.discard)
        self._gaps.catch_up(space, [known.info.id for known in channels])

    async def _add_message(self, space: str, channel: str, message: ChannelMessage) -> None:
        if lines := await learnable(self._services, space, [message]):
            info = await self._services.channel_source(space).channel_info(space, channel)
            if await self._events.backlog(space) >= _MOST_WAITING:
                self.note_gap(space, channel)
            elif info:
                await self._record(space, MessagesAdded(info, lines))
        if not self._gaps.is_behind(space, channel):
            await self._services.store.catch_up.note_heard(space, channel, message.time)

    async def _remove(self, space: str, channel: str, event: AnyEvent) -> None:
        """Record a removal, retrying through a Redis outage, since the platform reports it only once."""
        for _ in range(_RETRIES):
            try:
                if await self._events.channel(space, channel):
                    await self._record(space, event)
                return
            except RedisError:
                await asyncio.sleep(_RETRY_SECONDS)
        self.note_gap(space, channel)

    async def _record(self, space: str, event: AnyEvent) -> None:
        await self._events.record(space, event)
        self._services.workers.ensure_worker(BUILD)

    async def _resume(self, source: ChannelSource, space: str, channel: str) -> None:
        async def ignore_progress(progress: str) -> None:
            pass

        try:
            async with self._services.pending_change(space, "learn history") as pending:
                await HistoryReader(self._services, source, space, channel, pending).read(ignore_progress)
        except Refusal, RedisError:
            log.info("Reading a channel's history in %s must wait for the next review.", space)
        except Exception as error:
            log_bug(log, "to read a channel's history", error)
