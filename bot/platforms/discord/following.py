"""Passes a server's messages, edits and deletions to the listener, in the order that they happened."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

import discord

from bot.channel_source import ChannelMessage
from bot.platforms.discord import account, incoming
from bot.platforms.discord.background import Background, retry_on_redis_error
from bot.platforms.discord.channels import DiscordChannels
from bot.routing.router import Router

_MOST_WAITING = 10_000  # tasks; beyond this Redis must be down, and new messages are left for later


class Follower:
    """Each public method returns at once, and queues its work behind the same server's earlier events."""

    def __init__(self, client: discord.Client, router: Router) -> None:
        self.channel_source = DiscordChannels(client)
        self.background = Background("to follow a Discord channel")
        self._client, self._listener, self._services = client, router.listener, router.services
        # One lock per server, or a message could be reordered with its edit, or with its channel becoming private.
        self._locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._reviews: dict[int, asyncio.Task[None]] = {}  # queued reviews that have not begun, by server

    def add_message(self, message: discord.Message) -> None:
        guild = message.guild
        if not (self._services.settings.learn_from_chat and guild and not guild.unavailable):
            return
        if len(self.background.tasks) >= _MOST_WAITING:
            self._listener.note_gap(incoming.space(guild.id))
        elif (converted := incoming.to_channel_message(message, self._client)) and converted.text:
            self._queue(guild.id, partial(self._add_message, guild.id, message.channel.id, converted))

    def edit(self, message: discord.Message) -> None:
        # A link's preview, a pin and a new thread also update a message, but set no time of editing.
        if message.guild and message.edited_at and (converted := incoming.to_channel_message(message, self._client)):
            self._queue(message.guild.id, partial(self._edit, message.guild.id, message.channel.id, converted))

    def delete(self, guild: int | None, channel: int, messages: Iterable[int]) -> None:
        if guild:
            times = {str(message): incoming.written(message) for message in messages}
            self._queue(guild, partial(self._delete, guild, channel, times))

    def delete_thread(self, guild: int, channel: int, thread: int) -> None:
        self._queue(guild, partial(self._listener.delete_thread, incoming.space(guild), str(channel), str(thread)))

    def review(self, guild: int) -> asyncio.Task[None]:
        """Queue a review of a server's channels. One review covers a burst of changes, such as reordering channels."""
        if guild not in self._reviews:
            self._reviews[guild] = self.background.start(retry_on_redis_error(partial(self._review, guild)))
        return self._reviews[guild]

    def _queue(self, guild: int, work: Callable[[], Awaitable[None]]) -> None:
        async def in_order() -> None:
            async with self._locks[guild]:
                await retry_on_redis_error(work)

        self.background.start(in_order())

    async def _add_message(self, guild: int, channel: int, converted: ChannelMessage) -> None:
        try:
            if learned := await self._learned_channel(guild, channel):
                await self._listener.add_message(
                    incoming.space(guild), learned, _with_thread(converted, channel, learned)
                )
        except discord.NotFound, discord.Forbidden:
            return  # its thread is gone or out of reach
        except account.UNREACHABLE:
            self._listener.note_gap(incoming.space(guild))

    async def _edit(self, guild: int, channel: int, converted: ChannelMessage) -> None:
        for learned in await self._possible_channels(guild, channel):
            await self._listener.edit(incoming.space(guild), learned, _with_thread(converted, channel, learned))

    async def _delete(self, guild: int, channel: int, times: dict[str, float]) -> None:
        for learned in await self._possible_channels(guild, channel):
            await self._listener.delete(incoming.space(guild), learned, times)

    async def _review(self, guild: int) -> None:
        async with self._locks[guild]:
            self._reviews.pop(guild, None)
            # In an outage every channel would look private, and be taken out of any corpus that it shares.
            if (found := self._client.get_guild(guild)) and not found.unavailable:
                space = incoming.space(guild)
                self.channel_source.mark_stale(space)
                for channel in await self._services.store.events.channel_ids(space):
                    if not self.channel_source.can_view(space, channel):  # then Discord sends none of its events
                        self._listener.note_gap(space, channel)
                await self._listener.review(space)

    async def _learned_channel(self, guild: int, channel: int) -> str | None:
        """Return the id that a channel is learned under: its own, or a public thread's parent's.

        A private thread gives None. Archived threads are not cached, so they are fetched.
        """
        server = self._client.get_guild(guild)
        cached = server.get_channel_or_thread(channel) if server else None
        found = cached or await account.fetch_channel(self._client, channel)
        if isinstance(found, discord.Thread):
            return None if found.is_private() else str(found.parent_id)
        return str(channel)

    async def _possible_channels(self, guild: int, channel: int) -> list[str]:
        """Return the channels that a message may have been learned under: all of them, if Discord is unreachable."""
        try:
            return [learned] if (learned := await self._learned_channel(guild, channel)) else []
        except account.UNREACHABLE:
            return [known.info.id for known in await self._services.store.events.channels(incoming.space(guild))]


def _with_thread(converted: ChannelMessage, channel: int, learned: str) -> ChannelMessage:
    return converted if learned == str(channel) else converted._replace(thread=str(channel))
