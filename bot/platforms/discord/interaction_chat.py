"""Answers through an interaction's token, which needs a first response in 3 seconds and lasts 15 minutes."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Self

import discord

from bot.messages import Post
from bot.platforms.discord import outgoing, trouble
from bot.platforms.discord.channel_chat import ChannelChat
from bot.platforms.discord.dialect import DIALECT

# An answer that comes sooner takes one request instead of two, and can still choose who sees it.
_DEFER_AFTER_SECONDS = 0.5
_EXPIRED = {10015, 10062, 50027}  # unknown webhook, unknown interaction, invalid token


class InteractionChat(ABC):
    """Use as a context manager: inside the block, a slow response is deferred before Discord's deadline."""

    dialect = DIALECT
    _answers_anew = False  # a button's reply is a new message, and no edit of the pressed one

    def __init__(self, interaction: discord.Interaction, public: ChannelChat, *, private: bool) -> None:
        self._interaction = interaction
        self._private = private
        self._public = public
        self._direct = replace(public, channel=interaction.user)
        self._expired = False
        self._response_lock = asyncio.Lock()  # the deferral and the answer must not both be the first response

    def __enter__(self) -> Self:
        self._timer = asyncio.create_task(self._defer_soon())
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()

    async def is_admin(self) -> bool:
        # A server can open any slash command to anybody, so the command's own setting proves nothing.
        granted = self._interaction.permissions
        return granted.manage_guild or granted.administrator

    async def typing(self) -> None:
        return  # deferring shows Discord's own "thinking" indicator

    async def progress(self, post: Post) -> None:
        async with self._response_lock:
            with suppress(discord.HTTPException):
                if not await self._while_valid(lambda: self._report(post)):
                    await self._fallback_chat(post).progress(post)

    async def send(self, post: Post) -> None:
        async with self._response_lock:
            try:
                if not await self._while_valid(lambda: self._respond(post)):
                    await self._fallback_chat(post).send(post)
            except discord.HTTPException as error:
                await self._respond(trouble.rejected(error, self._public.channel))

    @abstractmethod
    async def _report(self, post: Post) -> None:
        """Show progress."""

    @abstractmethod
    async def _respond(self, post: Post) -> None:
        """Give the final answer."""

    async def _defer(self) -> None:
        if not self._interaction.response.is_done():
            await self._interaction.response.defer(ephemeral=self._private, thinking=self._answers_anew)

    async def _send_privately(self, post: Post) -> None:
        if self._interaction.response.is_done():
            await self._interaction.followup.send(**outgoing.new(post), ephemeral=True)
        else:
            await self._interaction.response.send_message(**outgoing.new(post), ephemeral=True)

    async def _defer_soon(self) -> None:
        await asyncio.sleep(_DEFER_AFTER_SECONDS)
        async with self._response_lock:
            with suppress(discord.HTTPException):
                await self._while_valid(self._defer)

    async def _while_valid(self, use_token: Callable[[], Awaitable[None]]) -> bool:
        """Call `use_token` unless the token has expired, and return whether the token was still valid."""
        # Discord's error decides whether the token has expired, not this machine's clock.
        if not self._expired:
            try:
                await use_token()
            except discord.HTTPException as error:
                if error.code not in _EXPIRED:
                    raise
                self._expired = True
        return not self._expired

    def _fallback_chat(self, post: Post) -> ChannelChat:
        """Return the chat to answer through once the interaction's token has expired."""
        if post.confidential:
            return self._public  # it sends a confidential post by direct message, and says so if it cannot
        return self._direct if self._private or post.private else self._public
