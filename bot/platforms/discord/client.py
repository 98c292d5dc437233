"""One connection to Discord. It passes each event to the router, with a Chat for the reply."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import discord
from discord.abc import GuildChannel, Messageable

from bot.commands import COMMANDS
from bot.gate import prepare
from bot.messages import Message, Outlet, Post, Reply
from bot.platforms.discord import incoming, outgoing, slash, trouble
from bot.platforms.discord.button_chat import ButtonChat
from bot.platforms.discord.channel_chat import ChannelChat
from bot.platforms.discord.dialect import DIALECT
from bot.platforms.discord.following import Follower
from bot.platforms.discord.permissions import Host, obstacle
from bot.platforms.discord.servers import Servers
from bot.platforms.discord.slash_chat import SlashChat
from bot.platforms.discord.trouble import Notices
from bot.platforms.discord.webhooks import Webhooks
from bot.routing.router import Router
from bot.timers import Timers

_DRAIN_SECONDS = 2  # for deletions that are still to be recorded when the connection ends


class BaseClient(discord.Client):
    def __init__(self, router: Router, *, reads_messages: bool) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, messages=True, webhooks=True, message_content=reads_messages),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            guild_ready_timeout=0.05,  # nothing here waits for the whole list of servers
        )
        self._router = router
        self._webhooks = Webhooks(router.services.store)
        self._notices = Notices()
        self._follower = Follower(self, router)
        self._servers = Servers(self, router, self._follower)
        self.timers = Timers(router.services, incoming.PLATFORM, self._outlet)

    @property
    def connected(self) -> bool:
        raise NotImplementedError

    async def serve(self) -> None:
        async with self._router.listener.attached(incoming.PLATFORM, self._follower.channel_source):
            reviews = asyncio.create_task(self._servers.review_periodically())
            timers = asyncio.create_task(self.timers.run())
            try:
                await self.connect()
            finally:
                reviews.cancel()
                timers.cancel()
                await self._servers.background.stop()
                await self._follower.background.stop(_DRAIN_SECONDS)

    async def on_message(self, message: discord.Message) -> None:
        if incoming.is_personal(message):
            self._follower.add_message(message)
            channel = await self._resolve_thread(message.channel)
            converted = incoming.from_message(message, channel, self)
            if request := await self._router.find_request(converted):
                chat = self._chat(channel, message.author)
                await self._router.on_message(await self._with_audience(converted), chat, request)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        channel = interaction.channel
        if not isinstance(channel, Messageable):
            return
        data: Mapping[str, Any] = interaction.data or {}
        message = await self._with_audience(incoming.from_interaction(interaction, channel))
        public = self._chat(channel, interaction.user)
        match interaction.type:
            case discord.InteractionType.application_command:
                await self._on_slash(interaction, data, message, public)
            case discord.InteractionType.autocomplete:
                await self._on_autocomplete(interaction, data, message)
            case discord.InteractionType.component:
                await self._on_press(interaction, data["custom_id"], message, public)

    # These use raw events, since the others fire only for messages in discord.py's cache.

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        self._follower.edit(event.message)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._follower.delete(event.guild_id, event.channel_id, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self._follower.delete(event.guild_id, event.channel_id, event.message_ids)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self._follower.delete_thread(event.guild_id, event.parent_id, event.thread_id)

    async def _on_audience_change(self, changed: GuildChannel | discord.Role | discord.Member, *_: object) -> None:
        self._follower.review(changed.guild.id)

    on_guild_channel_update = on_guild_channel_delete = _on_audience_change
    on_guild_role_update = on_guild_role_delete = _on_audience_change
    on_member_update = _on_audience_change  # Discord tells Bray only of its own roles

    async def on_webhooks_update(self, channel: GuildChannel) -> None:
        self._webhooks.forget(channel.guild)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._servers.arrive(guild)

    on_guild_available = on_guild_join

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._servers.leave(guild)

    async def _on_press(
        self, interaction: discord.Interaction, button: str, message: Message, public: ChannelChat
    ) -> None:
        if button.startswith(outgoing.GUESS):  # the question stays, and the reply is a new message
            with SlashChat(interaction, public, private=not message.direct) as reply:
                await self._router.on_guess(button.removeprefix(outgoing.GUESS), message, reply)
            return
        private = interaction.message is not None and interaction.message.flags.ephemeral
        with ButtonChat(interaction, public, private=private) as chat:
            if button.startswith(outgoing.AGAIN):
                await self._router.on_again(button.removeprefix(outgoing.AGAIN), message, chat)
            elif button.startswith(outgoing.REMOVE):
                owner, moderator = button.removeprefix(outgoing.REMOVE), interaction.permissions.manage_messages
                refusal = await self._router.on_remove(owner, message, chat, moderator=moderator)
                await (chat.send(refusal) if refusal else chat.remove())

    async def _on_slash(
        self, interaction: discord.Interaction, data: Mapping[str, Any], message: Message, public: ChannelChat
    ) -> None:
        command = COMMANDS.get(data["name"])
        if data["name"] == slash.CARD_MENU:
            command = COMMANDS["card"]
            message = replace(message, replied=partial(asyncio.sleep, 0, incoming.menu_target(interaction)))
        with SlashChat(interaction, public, private=command is None or command.private) as chat:
            if command is None:
                await chat.send(prepare(Reply("That command is gone. Try /help.", ok=False), DIALECT))
            else:
                await self._router.on_slash(command.name, slash.values(command, data.get("options", ())), message, chat)

    async def _on_autocomplete(
        self, interaction: discord.Interaction, data: Mapping[str, Any], message: Message
    ) -> None:
        command = COMMANDS.get(data["name"])
        focused = next(option for option in data["options"] if option.get("focused"))
        parameter = slash.parameters(command).get(focused["name"]) if command else None
        found = []
        if parameter and parameter.completes:
            found = await self._router.suggest(parameter.completes, focused["value"], message)
        with suppress(discord.NotFound):  # too late, and the next key press asks again
            await interaction.response.autocomplete(
                [discord.app_commands.Choice(name=value, value=value) for value in found]
            )

    async def _with_audience(self, message: Message) -> Message:
        """Add `also_read`. A thread counts as its parent, since only the parent's readers can be in it."""
        learned = await self._router.listener.learned_channels(message.space)
        also_read = self._follower.channel_source.also_read(message.space, message.channels[-1], learned)
        return replace(message, also_read=also_read)

    async def _resolve_thread(self, channel: discord.abc.MessageableChannel) -> discord.abc.MessageableChannel:
        """Return the channel, fetching it if it is a thread that is not cached yet.

        A message can arrive before its thread's own event, and the thread's parent holds the settings and the webhook.
        """
        if isinstance(channel, discord.PartialMessageable):
            with suppress(discord.HTTPException):
                if isinstance(thread := await self.fetch_channel(channel.id), discord.Thread):
                    return thread
        return channel

    def _outlet(self, space: str, channel: str, thread: str | None) -> Outlet | None:
        found = self.get_channel(int(channel)) if self.connected and incoming.is_id(channel) else None
        if not isinstance(found, Host | discord.Thread) or not isinstance(found, Messageable) or obstacle(found):
            return None
        place: Messageable = found

        async def send(post: Post) -> None:
            try:
                if not await self._webhooks.speak(place, post):
                    await place.send(**outgoing.new(post))
            except discord.HTTPException as error:
                trouble.rejected(error, place)  # for the log: nobody is waiting

        channels = (channel, str(found.parent_id)) if isinstance(found, discord.Thread) else (channel,)
        # An admin can type the id of a channel in another server.
        return Outlet(channels, DIALECT, send) if incoming.space(found.guild.id) == space else None

    def _chat(self, channel: Messageable, asker: incoming.Person) -> ChannelChat:
        return ChannelChat(channel, asker, self._webhooks, self._notices)


class Client(BaseClient):
    """One session, which discord.py keeps trying to resume. So Discord replays the events of most outages."""

    @property
    def connected(self) -> bool:
        return self.is_ready() and self.ws.open

    async def connect(self, *, reconnect: bool = True) -> None:
        try:
            await super().connect(reconnect=reconnect)
        except AttributeError:
            if self.ws:
                raise
            raise ConnectionError from None  # the first try failed, and discord.py looked for a session to resume

    async def on_disconnect(self) -> None:
        self._servers.disconnected(0)

    async def on_connect(self) -> None:
        self._servers.identified(0)


class ShardedClient(BaseClient, discord.AutoShardedClient):
    """For 2,500 servers or more, where Discord demands it. A shard gives up its session after one failed try."""

    @property
    def connected(self) -> bool:
        return self.is_ready() and not any(shard.is_closed() for shard in self.shards.values())

    async def on_shard_disconnect(self, shard: int) -> None:
        self._servers.disconnected(shard)

    async def on_shard_connect(self, shard: int) -> None:
        self._servers.identified(shard)
