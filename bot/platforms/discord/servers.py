"""Tracks the servers that Bray is in: joining, greeting, removal, and a periodic review of their channels."""

import asyncio
import logging
from functools import partial

import discord

from bot.gate import prepare
from bot.messages import Post, Reply
from bot.platforms.discord import account, incoming, outgoing
from bot.platforms.discord.background import Background, retry_on_redis_error
from bot.platforms.discord.dialect import DIALECT
from bot.platforms.discord.following import Follower
from bot.platforms.discord.permissions import obstacle
from bot.routing.router import Router

log = logging.getLogger(__name__)

REVIEW_SECONDS = 600
_AT_ONCE = 3  # every server arrives together after a start, and commands need Redis and Discord too
_WITHOUT_CONTENT = "Here I see only slash commands and messages that begin by mentioning me. Try /speak."


class Servers:
    def __init__(self, client: discord.Client, router: Router, follower: Follower) -> None:
        self.background = Background("to keep up with a Discord server")
        self._client, self._router, self._follower = client, router, follower
        self._arrival_slots = asyncio.Semaphore(_AT_ONCE)
        self._presence_lock = asyncio.Lock()  # so that an arrival cannot overtake a later removal
        self._before: dict[int, list[discord.Guild]] = {}  # each shard's servers when it lost its connection

    async def review_periodically(self) -> None:
        await self._client.wait_until_ready()
        self.background.start(self._sync_spaces())
        while True:
            await asyncio.sleep(REVIEW_SECONDS)
            for guild in self._client.guilds:
                await asyncio.wait([self._follower.review(guild.id)])

    def arrive(self, guild: discord.Guild) -> None:
        """Handle a server's arrival: at a new session, after its outage, or when it invites Bray."""
        self._router.listener.note_gap(incoming.space(guild.id))
        self.background.start(self._record_presence(guild.id, present=True))
        self.background.start(self._review_and_greet(guild))

    def leave(self, guild: discord.Guild) -> None:
        self.background.start(self._record_presence(guild.id, present=False))

    def disconnected(self, shard: int) -> None:
        self._before[shard] = [guild for guild in self._client.guilds if guild.shard_id == shard]

    def identified(self, shard: int) -> None:
        """Handle a new session, which replays no events. Detect the servers that removed Bray meanwhile.

        It replaces the Guild object of each server that Bray is still in. discord.py drops the others, or with shards
        keeps them unchanged, and sends no event for them.
        """
        for guild in self._before.pop(shard, ()):
            self._router.listener.note_gap(incoming.space(guild.id))
            if (self._client.get_guild(guild.id) or guild) is guild:
                self.leave(guild)

    async def _sync_spaces(self) -> None:
        async with self._presence_lock:
            spaces = [incoming.space(guild.id) for guild in self._client.guilds]  # including unavailable ones
            await retry_on_redis_error(partial(self._router.presence.sync_spaces, incoming.PLATFORM, spaces))

    async def _record_presence(self, guild: int, *, present: bool) -> None:
        presence = self._router.presence
        async with self._presence_lock:
            await retry_on_redis_error(partial(presence.arrive if present else presence.leave, incoming.space(guild)))

    async def _review_and_greet(self, guild: discord.Guild) -> None:
        async with self._arrival_slots:
            await asyncio.wait([self._follower.review(guild.id)])
            await retry_on_redis_error(partial(self._greet, guild))

    async def _greet(self, guild: discord.Guild) -> None:
        """Greet a server unless it has been greeted.

        This runs for every server, since one that invited Bray while it was offline gives no sign of being new.
        """
        channels = (channel for channel in (guild.system_channel, *guild.text_channels) if channel)
        channel = next((channel for channel in channels if obstacle(channel) is None), None)
        if not channel:
            return

        async def send(greeting: Post) -> None:
            await channel.send(**outgoing.new(greeting))
            if not self._client.intents.message_content:
                await channel.send(**outgoing.new(prepare(Reply(_WITHOUT_CONTENT), DIALECT)))

        try:
            await self._router.greet(incoming.space(guild.id), DIALECT, send)
        except account.UNREACHABLE as error:
            log.warning("Could not greet a Discord server (%s).", type(error).__name__)
