"""Characters speak under their own names through a channel's webhook.

An uploaded avatar has no lasting address, so it becomes the picture of a webhook of its own.
"""

import asyncio
import logging
import re
from collections import defaultdict

import discord
from discord.abc import Messageable
from discord.utils import MISSING

from bot.messages import Post
from bot.platforms.discord import incoming, outgoing
from bot.platforms.discord.permissions import Host, obstacle
from core.store.async_store import AsyncStore
from core.store.state import AVATARS

log = logging.getLogger(__name__)

_RESERVED = re.compile(r"clyde|discord|[@#:]|```|^(everyone|here)$", re.IGNORECASE)
_LONGEST_NAME = 80
_NAME = "Bray"
_MOST_PICTURED = 6  # webhooks with an avatar, of the 15 that a channel can have


class Webhooks:
    def __init__(self, store: AsyncStore) -> None:
        self._store = store
        # By server, channel and `Post.picture`. None stands for one that Discord would not give us.
        self._known: defaultdict[int, dict[int, dict[str | None, discord.Webhook | None]]] = defaultdict(dict)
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
        ours = (await self._listed(host)).values() if host and in_character else ()
        if webhook := next((one for one in ours if one and one.id == message.webhook_id), None):
            await webhook.delete_message(message.id, thread=channel if isinstance(channel, discord.Thread) else MISSING)
        else:
            await message.delete()

    def forget(self, guild: discord.Guild) -> None:
        """Drop a server's cached webhooks, for all its channels, since an admin can move a webhook between them."""
        self._known.pop(guild.id, None)

    async def _execute(self, host: Host, channel: Messageable, post: Post) -> bool:
        webhook = (post.picture and await self._find(host, post.picture)) or await self._find(host, None)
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

    async def _find(self, host: Host, picture: str | None) -> discord.Webhook | None:
        async with self._searches[host.id]:
            ours = await self._listed(host)
            # The one that was used last goes to the end.
            ours[picture] = ours.pop(picture) if picture in ours else await self._make(host, picture, ours)
            return ours[picture]

    async def _listed(self, host: Host) -> dict[str | None, discord.Webhook | None]:
        known = self._known[host.guild.id]
        if host.id not in known:
            # Only a webhook that the bot made itself can carry a button.
            ours = (one for one in await host.webhooks() if one.token and one.user and one.user.id == host.guild.me.id)
            known[host.id] = {_picture_of(one): one for one in ours}
        return known[host.id]

    async def _make(
        self, host: Host, picture: str | None, ours: dict[str | None, discord.Webhook | None]
    ) -> discord.Webhook | None:
        """Create a webhook, or if enough have a picture, give this one to the webhook that was used longest ago."""
        avatar = await self._store.state.get(AVATARS, incoming.space(host.guild.id), picture) if picture else None
        if picture and not avatar:
            return None
        name, png = f"{_NAME} {picture or ''}".strip(), avatar.png if avatar else None
        pictured = [(token, webhook) for token, webhook in ours.items() if token and webhook]
        try:
            if picture and len(pictured) >= _MOST_PICTURED:
                del ours[pictured[0][0]]
                return await pictured[0][1].edit(name=name, avatar=png)
            return await host.create_webhook(
                name=name, avatar=png, reason="Lets characters speak under their own names"
            )
        except discord.HTTPException as error:
            if error.status != 400:
                raise
            log.warning(
                "Characters speak without their %s in #%s, which has no room for a webhook.",
                "avatars" if picture else "names",
                host.name,
            )
            return None


def _picture_of(webhook: discord.Webhook) -> str | None:
    match = re.fullmatch(rf"{_NAME} ([0-9a-f]{{24}})", webhook.name or "")
    return match[1] if match else None


def _host(channel: Messageable) -> Host | None:
    host = channel.parent if isinstance(channel, discord.Thread) else channel
    return host if isinstance(host, Host) else None


def _is_allowed(name: str | None) -> bool:
    name = (name or "").strip()
    return 0 < len(name) <= _LONGEST_NAME and not _RESERVED.search(name)
