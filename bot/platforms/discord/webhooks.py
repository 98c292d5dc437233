"""Characters speak under their own names through one webhook per channel."""

import asyncio
import logging
import re
from collections import defaultdict

import discord
from discord.abc import Messageable
from discord.utils import MISSING

from bot.messages import Post
from bot.platforms.discord import outgoing
from bot.platforms.discord.permissions import Host, obstacle

log = logging.getLogger(__name__)

_RESERVED = re.compile(r"clyde|discord|[@#:]|```|^(everyone|here)$", re.IGNORECASE)
_LONGEST_NAME = 80


class Webhooks:
    def __init__(self) -> None:
        # By server, then channel. None stands for a channel where Discord would not give us one.
        self._known: defaultdict[int, dict[int, discord.Webhook | None]] = defaultdict(dict)
        self._searches: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._reported: set[int] = set()

    def can_speak(self, channel: Messageable, post: Post) -> bool:
        host = _host(channel)
        if host is None or not _is_allowed(post.voice):
            return False
        # A webhook ignores Bray's permissions, so it must not be a way into a channel closed to Bray.
        missing = obstacle(channel, files=bool(post.files), webhooks=True)
        if missing and host.id not in self._reported:
            self._reported.add(host.id)
            log.warning("Characters speak under Bray's name in #%s, where it lacks %s.", host.name, missing)
        return missing is None

    async def speak(self, channel: Messageable, post: Post) -> bool:
        """Post under the voice's name. False means that nothing was posted."""
        host = _host(channel)
        if host is None or not self.can_speak(channel, post):
            return False
        try:
            try:
                return await self._execute(host, channel, post)
            except discord.NotFound:
                self.forget(host.guild)
                return await self._execute(host, channel, post)
        except discord.HTTPException as error:
            log.warning("The webhook of #%s failed: HTTP %d, code %d.", host.name, error.status, error.code)
            return False

    async def delete(self, channel: Messageable, message: discord.Message) -> None:
        """Delete one of Bray's posts. A webhook post is deleted through its webhook, which needs no Manage Messages."""
        host = _host(channel)
        in_character = host and message.author != host.guild.me and obstacle(channel, webhooks=True) is None
        if host and in_character and (webhook := await self._find(host)) and webhook.id == message.webhook_id:
            await webhook.delete_message(message.id, thread=channel if isinstance(channel, discord.Thread) else MISSING)
        else:
            await message.delete()

    def forget(self, guild: discord.Guild) -> None:
        """Drop a server's cached webhooks, for all its channels, since an admin can move a webhook between them."""
        self._known.pop(guild.id, None)

    async def _execute(self, host: Host, channel: Messageable, post: Post) -> bool:
        webhook = await self._find(host)
        if webhook is None:
            return False
        await webhook.send(
            **outgoing.new(post, in_character=True),
            username=post.voice or MISSING,
            avatar_url=post.avatar,
            thread=channel if isinstance(channel, discord.Thread) else MISSING,
            wait=True,  # or Discord would not report a failure
        )
        return True

    async def _find(self, host: Host) -> discord.Webhook | None:
        async with self._searches[host.id]:
            known = self._known[host.guild.id]
            if host.id not in known:
                known[host.id] = await _adopt_or_create(host)
            return known[host.id]


async def _adopt_or_create(host: Host) -> discord.Webhook | None:
    try:
        for webhook in await host.webhooks():
            # Only a webhook that the bot made itself can carry a button.
            if webhook.token and webhook.user and webhook.user.id == host.guild.me.id:
                return webhook
        return await host.create_webhook(name="Bray", reason="Lets characters speak under their own names")
    except discord.HTTPException as error:
        if error.status != 400:
            raise
        log.warning("Characters speak under Bray's name in #%s, which has no room for a webhook.", host.name)
        return None


def _host(channel: Messageable) -> Host | None:
    host = channel.parent if isinstance(channel, discord.Thread) else channel
    return host if isinstance(host, Host) else None


def _is_allowed(name: str | None) -> bool:
    name = (name or "").strip()
    return 0 < len(name) <= _LONGEST_NAME and not _RESERVED.search(name)
