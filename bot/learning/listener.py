"""Follows learned channels. An adapter tells it of every message, edit and deletion, in any channel."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Mapping

from redis import RedisError

from bot.channel_source import ChannelMessage, ChannelSource
from bot.learning.history import HistoryReader
from bot.learning.lines import learnable
from bot.services import Services
from core.corpora.events import AnyEvent, Deleted, Forgotten, MessagesAdded, ThreadDeleted
from core.errors import Refusal
from core.jobs import BUILD
from core.lines import Line
from core.logs import log_bug

log = logging.getLogger(__name__)
_MOST_WAITING = 50_000  # events; beyond this no worker is keeping up, and new messages are let go
_RETRIES, _RETRY_SECONDS = 300, 2


class Listener:
    def __init__(self, services: Services) -> None:
        self._services, self._events = services, services.store.events
        self._readers: set[asyncio.Task[None]] = set()

    @contextlib.asynccontextmanager
    async def attached(self, platform: str, channel_source: ChannelSource) -> AsyncIterator[None]:
        """`platform` is what its spaces' names begin with."""
        self._services.channel_sources[platform] = channel_source
        try:
            yield
        finally:
            del self._services.channel_sources[platform]
            mine = [reader for reader in self._readers if reader.get_name() == platform]
            for reader in mine:
                reader.cancel()
            await asyncio.gather(*mine, return_exceptions=True)

    async def hear(self, space: str, channel: str, said: ChannelMessage) -> None:
        if not self._services.settings.learn_from_chat:
            return
        with contextlib.suppress(RedisError):  # one message less is no harm
            known = await self._events.channel(space, channel)
            if not (known and known.following) or said.time < known.began:  # what came late is in the history
                return
            if not (lines := await learnable(self._services, space, [said])):
                return
            info = await self._services.channel_source(space).channel_info(space, channel)
            if info and await self._events.backlog(space) < _MOST_WAITING:
                await self._record(space, MessagesAdded(info, lines))

    async def edit(self, space: str, channel: str, said: ChannelMessage) -> None:
        """Only for a change of its text. With no text, it is as good as deleted."""
        lines: tuple[Line, ...] = ()
        with contextlib.suppress(RedisError):
            known = await self._events.channel(space, channel) if self._services.settings.learn_from_chat else None
            if known and known.following:
                lines = await learnable(self._services, space, [said])
        await self._remove(space, channel, Deleted(channel, {said.id: said.time}, lines))

    async def delete(self, space: str, channel: str, messages: Mapping[str, float]) -> None:
        """`messages` gives each id the time that its Said had."""
        if messages:
            await self._remove(space, channel, Deleted(channel, dict(messages)))

    async def delete_thread(self, space: str, channel: str, thread: str) -> None:
        await self._remove(space, channel, ThreadDeleted(channel, thread))

    async def review(self, space: str) -> None:
        """Look at each learned channel again: is it there, who can read it, and is its history still to be read?"""
        channel_source = self._services.channel_source(space)
        for known in await self._events.channels(space):
            id = known.info.id
            info = await channel_source.channel_info(space, id)
            if info != known.info or await self._events.backlog(space):  # a waiting event may say otherwise
                await self._record(space, MessagesAdded(info) if info else Forgotten(channels=(id,)))
            wanted = info and known.unread and self._services.settings.learn_from_chat
            if wanted and (space, id) not in self._services.reading:
                reader = asyncio.create_task(self._resume(channel_source, space, id), name=space.partition(":")[0])
                self._readers.add(reader)
                reader.add_done_callback(self._readers.discard)

    async def _remove(self, space: str, channel: str, event: AnyEvent) -> None:
        """The platform will not say it again, so it outwaits an outage of Redis."""
        for _ in range(_RETRIES):
            try:
                if await self._events.channel(space, channel):
                    await self._record(space, event)
                return
            except RedisError:
                await asyncio.sleep(_RETRY_SECONDS)
        log.warning("Redis was out of reach for so long that a deletion in %s went unrecorded.", space)

    async def _record(self, space: str, event: AnyEvent) -> None:
        await self._events.record(space, event)
        self._services.workers.ensure_worker(BUILD)

    async def _resume(self, channel_source: ChannelSource, space: str, channel: str) -> None:
        async def unseen(progress: str) -> None:
            pass

        try:
            async with self._services.pending_change(space, "learn history") as pending_change:
                await HistoryReader(self._services, channel_source, space, channel, pending_change).read(unseen)
        except Refusal, RedisError:
            log.info("Reading a channel's history in %s must wait for the next review.", space)
        except Exception as error:
            log_bug(log, "to read a channel's history", error)
