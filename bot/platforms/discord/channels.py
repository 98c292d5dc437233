"""Discord's ChannelSource: the channels that Bray can learn from."""

from collections import defaultdict
from collections.abc import AsyncGenerator, Iterable
from functools import cache

import discord

from bot.budget import Budget
from bot.channel_source import Page
from bot.messages import Post
from bot.platforms.discord import account, history, incoming, outgoing, trouble
from bot.platforms.discord.audience import Readers, is_private
from bot.platforms.discord.dialect import DIALECT
from bot.platforms.discord.permissions import Host, lacking, obstacle, to_read
from core.corpora.channels import ChannelInfo
from core.errors import Refusal

_UNKNOWN_CHANNEL = 10003
_OBFUSCATED = "___hidden___"  # the name that Discord gives a bot for a channel that it cannot view
_FORUM_TITLE = "I am learning from this forum"
_WITHOUT_CONTENT = (
    "I cannot learn here: without the Message Content intent, Discord hides from me what people write. "
    "The operator can turn it on, as docs/discord.md says."
)


class DiscordChannels:
    dialect = DIALECT

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self.catch_up_budget = Budget(per_minute=300, burst=20)  # a tenth of Discord's 50 requests a second
        # The REST API's answer for each channel, by space: since the last `mark_stale`, and before it.
        self._answers: defaultdict[str, dict[str, ChannelInfo | None]] = defaultdict(dict)
        self._stale_answers: dict[str, dict[str, ChannelInfo | None]] = {}
        self._fetched: dict[str, Host] = {}  # each channel as the REST API last gave it

    def mark_stale(self, space: str) -> None:
        """Have each channel fetched again when needed, since discord.py's cache misses changes during an outage."""
        self._stale_answers[space] = self._answers.pop(space, {})

    async def channel_info(self, space: str, channel: str) -> ChannelInfo | None:
        """Return a channel's info, or None if it is deleted. It is public only if the cache and the REST API agree."""
        unknown, cached = ChannelInfo(channel, channel, private=True), self._cached(space, channel)
        if not (self._guild(space) and incoming.is_id(channel)):
            return unknown
        if cached and not cached.permissions_for(cached.guild.me).view_channel:
            return unknown if cached.name == _OBFUSCATED else ChannelInfo(channel, cached.name, private=True)
        answers = self._answers[space]
        if channel not in answers:
            try:
                answers[channel] = await self._ask(space, channel)
            except account.UNREACHABLE:
                fallback = _info_of(cached) if cached else unknown
                answers[channel] = self._stale_answers.get(space, {}).get(channel, fallback)
        if (answer := answers[channel]) is None:
            return None
        cached = self._cached(space, channel)  # it may have changed meanwhile
        return ChannelInfo(channel, answer.name, answer.private or not cached or _info_of(cached).private)

    def also_read(self, space: str, channel: str, learned: Iterable[str]) -> dict[str, bool]:
        """Return, for each learned channel, whether all readers of `channel` can read it as permissions are now."""
        place = self._visible(space, channel)
        readers = cache(Readers)  # made only if a learned channel is private

        def all_read(id: str) -> bool:
            if not (source := self._visible(space, id)):
                return False
            closed = [one for one in (source, self._fetched.get(id)) if one and is_private(one)]
            return all(place and readers(place).all_read(one) for one in closed)

        return {id: all_read(id) for id in learned if id != channel}

    def can_view(self, space: str, channel: str) -> bool:
        return self._visible(space, channel) is not None

    async def check(self, space: str, channel: str) -> None:
        host = self._readable(space, channel)
        if missing := obstacle(host):
            raise Refusal(trouble.need(missing, host))

    async def announce(self, space: str, channel: str, post: Post) -> None:
        host = self._readable(space, channel)
        try:
            if isinstance(host, discord.ForumChannel):
                tags = [tag for tag in host.available_tags if host.flags.require_tag and not tag.moderated]
                await host.create_thread(name=_FORUM_TITLE, applied_tags=tags[:1], **outgoing.new(post))
            else:
                await host.send(**outgoing.new(post))
        except account.UNREACHABLE:
            raise Refusal(
                f"Discord did not take my announcement in #{host.name}, so I am not learning there. "
                "Check that I may post in it, and try again."
            ) from None

    async def history(self, space: str, channel: str, before: float, bookmark: str) -> AsyncGenerator[Page]:
        host = self._readable(space, channel)
        try:
            async for page in history.pages(self._client, host, before, bookmark):
                # Check again after the request: without the permission, Discord gives an empty page and no error.
                self._readable(space, channel)
                yield page
                self._readable(space, channel)
        except account.UNREACHABLE:
            self._readable(space, channel)
            raise Refusal(
                f"Discord stopped giving me the history of #{host.name}. I keep my place, and will try again soon."
            ) from None

    async def _ask(self, space: str, channel: str) -> ChannelInfo | None:
        unknown = ChannelInfo(channel, channel, private=True)
        try:
            found = await account.fetch_channel(self._client, int(channel))
        except discord.Forbidden, discord.InvalidData:
            return unknown
        except discord.NotFound as error:
            return None if error.code == _UNKNOWN_CHANNEL else unknown
        # Anybody can type the id of a channel in another server.
        if isinstance(found, Host | discord.Thread) and found.guild == self._guild(space):
            if isinstance(found, Host):
                self._fetched[channel] = found
            return _info_of(found)
        return unknown

    def _readable(self, space: str, channel: str) -> Host:
        if not self._client.intents.message_content:
            raise Refusal(_WITHOUT_CONTENT)
        if self._client.is_closed() or not self._guild(space):
            raise Refusal("Discord has lost touch with this server. I keep my place; try again shortly.")
        host = self._cached(space, channel)
        if isinstance(host, discord.Thread):
            raise Refusal("A thread is learned with the channel that holds it, unless it is private. Name the channel.")
        if host is None:
            raise Refusal("That is no text, voice or forum channel of this server. Type # and pick one.")
        if host.name == _OBFUSCATED:
            raise Refusal("I need the View Channel permission in that channel. Ask an admin to give it to me.")
        if missing := lacking(host.permissions_for(host.guild.me), to_read(host)):
            raise Refusal(trouble.need(missing[0], host))
        return host

    def _visible(self, space: str, channel: str) -> Host | None:
        """Return a channel if Bray can view it. Discord hides the overwrites of any other."""
        found = self._cached(space, channel)
        return found if isinstance(found, Host) and found.permissions_for(found.guild.me).view_channel else None

    def _guild(self, space: str) -> discord.Guild | None:
        number = space.partition(":")[2]
        guild = self._client.get_guild(int(number)) if incoming.is_id(number) else None
        return guild if guild and not guild.unavailable else None

    def _cached(self, space: str, channel: str) -> Host | discord.Thread | None:
        guild = self._guild(space)
        found = guild.get_channel_or_thread(int(channel)) if guild and incoming.is_id(channel) else None
        return found if isinstance(found, Host) or (isinstance(found, discord.Thread) and found.parent) else None


def _info_of(channel: Host | discord.Thread) -> ChannelInfo:
    return ChannelInfo(str(channel.id), channel.name, is_private(channel))
