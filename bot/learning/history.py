"""Reads a channel's old messages, no faster than the workers learn them."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from bot.channel_source import ChannelSource
from bot.events import wait_for_event
from bot.learning.lines import learnable
from bot.services import Services
from core.corpora.channels import Channel
from core.corpora.events import MessagesAdded
from core.errors import Refusal
from core.jobs import Origin
from core.jobs.learn import Learn
from core.store.jobs import PendingChange
from core.text.numbers import counted

_MOST_WAITING = 600  # events
_PAUSE_SECONDS = 0.2


class HistoryReader:
    def __init__(
        self, services: Services, source: ChannelSource, space: str, channel: str, pending: PendingChange
    ) -> None:
        self._services, self._source, self._pending = services, source, pending
        self._space, self._id = space, channel
        self._events = services.store.events

    async def read(self, show: Callable[[str], Awaitable[None]]) -> None:
        """Read the history until all of it is learned, or reading is stopped.

        Each page's bookmark is stored with its lines.
        """
        key = (self._space, self._id)
        if key in self._services.reading:
            raise Refusal("I am reading that channel's history already. !jobs shows how far I am.")
        self._services.reading.add(key)
        try:
            await wait_for_event(self._services, self._space)  # pages from before a restart may still be waiting
            if channel := await self._channel_to_read():
                await self._read(channel, show)
                await wait_for_event(self._services, self._space)
        finally:
            self._services.reading.discard(key)

    async def _read(self, channel: Channel, show: Callable[[str], Awaitable[None]]) -> None:
        bookmark, count = channel.bookmark or "", 0
        pages = self._source.history(self._space, self._id, channel.began, bookmark)
        async with contextlib.aclosing(pages):
            async for page in pages:
                lines = await learnable(self._services, self._space, page.said)
                info = await self._source.channel_info(self._space, self._id)  # last, so that it is fresh
                if not info:
                    return
                waiting = await self._events.record(self._space, MessagesAdded(info, lines, bookmark, page.bookmark))
                bookmark, count = page.bookmark or "", count + len(page.said)
                self._pending.step = f"Reading the history: {counted(count, 'message')} so far"
                await show(f"{self._pending.step}. To stop: !cancel")
                while (wanted := await self._channel_to_read()) and waiting > _MOST_WAITING:
                    await asyncio.sleep(_PAUSE_SECONDS)
                    waiting = await self._events.backlog(self._space)
                if not wanted:
                    return

    async def _channel_to_read(self) -> Channel | None:
        """Return the channel if its history is still to be read, or else None. After `!cancel`, pause the reading."""
        store = self._services.store
        await store.jobs.keep_pending(self._space, self._pending)
        channel = await self._events.channel(self._space, self._id)
        if channel and await store.jobs.cancelled(self._pending.id):
            async with self._services.pending_change(self._space, "pause learning", counts=False) as pending:
                pause = Learn(Origin(self._space, ()), "", channel.info, channel.following, reading=False)
                await self._services.workers.ask(pause, pending)
            return None
        return channel if channel and channel.unread else None
