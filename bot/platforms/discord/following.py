"""Tells the listener what happens in a server's channels, in the order that it happened."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial

import discord

from bot.channel_source import ChannelMessage
from bot.platforms.discord import account, incoming
from bot.platforms.discord.background import Background, insist
from bot.platforms.discord.channels import DiscordChannels
from bot.routing.router import Router

_MOST_WAITING = 10_000  # beyond this Redis is down, and new messages are let go


class Follower:
    """Each method returns at once, and takes a place in its server's queue."""

    def __init__(self, client: discord.Client, router: Router) -> None:
        self.channel_source = DiscordChannels(client)
        self.background = Background("to follow a Discord channel")
        self._client, self._listener, self._services = client, router.listener, router.services
        # Otherwise a message could overtake its own edit, or word that its channel is now private.
        self._turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._reviews: dict[int, asyncio.Task[None]] = {}  # that have not begun

    def hear(self, message: discord.Message) -> None:
        if self._services.settings.learn_from_chat and len(self.background.tasks) < _MOST_WAITING:
            said = incoming.said(message, self._client)
            if said and said.text and message.guild and not message.guild.unavailable:
                self._queue(message.guild.id, partial(self._add_messages, message.guild.id, message.channel.id, said))

    def edit(self, message: discord.Message) -> None:
        # A link's preview, a pin and a new thread also update a message, but set no time of editing.
        if message.guild and message.edited_at and (said := incoming.said(message, self._client)):
            self._queue(message.guild.id, partial(self._edit, message.guild.id, message.channel.id, said))

    def delete(self, guild: int | None, channel: int, messages: Iterable[int]) -> None:
        if guild:
            times = {str(message): incoming.written(message) for message in messages}
            self._queue(guild, partial(self._delete, guild, channel, times))

    def delete_thread(self, guild: int, channel: int, thread: int) -> None:
        self._queue(guild, partial(self._listener.delete_thread, incoming.space(guild), str(channel), str(thread)))

    def review(self, guild: int) -> asyncio.Task[None]:
        """One review serves a burst of changes, such as dragging a channel up the list."""
        if guild not in self._reviews:
            self._reviews[guild] = self.background.start(insist(partial(self._review, guild)))
        return self._reviews[guild]

    def _queue(self, guild: int, work: Callable[[], Awaitable[None]]) -> None:
        async def in_turn() -> None:
            async with self._turns[guild]:
                await insist(work)

        self.background.start(in_turn())

    async def _add_messages(self, guild: int, channel: int, said: ChannelMessage) -> None:
        with suppress(*account.UNREACHABLE):
            if holder := await self._holder(guild, channel):
                await self._listener.hear(incoming.space(guild), holder, _placed(said, channel, holder))

    async def _edit(self, guild: int, channel: int, said: ChannelMessage) -> None:
        for holder in await self._suspects(guild, channel):
            await self._listener.edit(incoming.space(guild), holder, _placed(said, channel, holder))

    async def _delete(self, guild: int, channel: int, times: dict[str, float]) -> None:
        for holder in await self._suspects(guild, channel):
            await self._listener.delete(incoming.space(guild), holder, times)

    async def _review(self, guild: int) -> None:
        async with self._turns[guild]:
            self._reviews.pop(guild, None)
            # In an outage every channel would pass for private, and be taken out of any corpus that it shares.
            if (found := self._client.get_guild(guild)) and not found.unavailable:
                self.channel_source.doubt(incoming.space(guild))
                await self._listener.review(incoming.space(guild))

    async def _holder(self, guild: int, channel: int) -> str | None:
        """The channel that this one is learned as part of. The cache has no archived thread."""
        server = self._client.get_guild(guild)
        cached = server.get_channel_or_thread(channel) if server else None
        found = cached or await account.fetch_channel(self._client, channel)
        if isinstance(found, discord.Thread):
            return None if found.is_private() else str(found.parent_id)
        return str(channel)

    async def _suspects(self, guild: int, channel: int) -> list[str]:
        """Where a message may have been learned: anywhere, if Discord will not say."""
        try:
            return [holder] if (holder := await self._holder(guild, channel)) else []
        except account.UNREACHABLE:
            return [known.info.id for known in await self._services.store.events.channels(incoming.space(guild))]


def _placed(said: ChannelMessage, channel: int, holder: str) -> ChannelMessage:
    return said if holder == str(channel) else said._replace(thread=str(channel))
