"""Answers through ordinary messages."""

from contextlib import suppress
from dataclasses import dataclass, replace

import discord
from discord.abc import Messageable

from bot.gate import prepare
from bot.messages import Dialect, Post, Reply
from bot.platforms.discord import outgoing, trouble
from bot.platforms.discord.dialect import DIALECT
from bot.platforms.discord.permissions import obstacle
from bot.platforms.discord.trouble import Notices
from bot.platforms.discord.webhooks import Webhooks

_SENT = "That is for you alone, so I have sent it by direct message."
_NOT_SENT = (
    "That is for you alone, and I could not send it by direct message. "
    "Use the slash command instead, or allow direct messages from this server and ask again."
)


@dataclass
class ChannelChat:
    channel: Messageable
    asker: discord.User | discord.Member
    webhooks: Webhooks
    notices: Notices
    shown: discord.PartialMessage | None = None  # the progress message
    dialect: Dialect = DIALECT

    async def is_admin(self) -> bool:
        # Each message carries its author's roles as they are at that moment.
        return isinstance(self.asker, discord.Member) and self.asker.guild_permissions.manage_guild

    async def typing(self) -> None:
        if obstacle(self.channel) is None:
            with suppress(discord.HTTPException):
                await self.channel.typing()

    async def progress(self, post: Post) -> None:
        if obstacle(self.channel) is None:
            with suppress(discord.HTTPException):
                await self._show(post)

    async def send(self, post: Post) -> None:
        if post.confidential and not isinstance(self.channel, discord.DMChannel):
            post = await self._send_by_direct_message(post)
        missing = obstacle(self.channel, files=bool(post.files))
        try:
            if missing is None:
                await self._answer(post)
            elif post.labelled and obstacle(self.channel) is None:
                await self._answer(replace(post, files=()))
        except discord.HTTPException as error:
            await self.notices.give(trouble.rejected(error, self.channel), self.channel, self.asker)
        if missing:
            await self.notices.give(trouble.missing(missing, self.channel), self.channel, self.asker)

    async def _send_by_direct_message(self, post: Post) -> Post:
        """Send a post to the asker by direct message, and return the notice to post in the channel."""
        try:
            await self.asker.send(**outgoing.new(post))
        except discord.HTTPException as error:
            if error.status == 413:
                return trouble.rejected(error, self.asker)
            return prepare(Reply(_NOT_SENT, ok=False), DIALECT)
        return prepare(Reply(_SENT), DIALECT)

    async def _answer(self, post: Post) -> None:
        if not await self.webhooks.speak(self.channel, post):
            await self._show(post)
        elif self.shown:
            with suppress(discord.HTTPException):
                await self.shown.delete()

    async def _show(self, post: Post) -> None:
        if self.shown:
            # The edit fails if the message was deleted or its thread archived. A new message reopens the thread.
            with suppress(discord.HTTPException):
                await self.shown.edit(**outgoing.edit(post))
                return
        self.shown = await self.channel.send(**outgoing.new(post))
