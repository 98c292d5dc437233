"""Answers to a press of "Again" or "Remove"."""

from contextlib import suppress
from dataclasses import replace

import discord

from bot.messages import Post
from bot.platforms.discord import outgoing, trouble
from bot.platforms.discord.interaction_chat import InteractionChat

_UNKNOWN_MESSAGE = 10008


class ButtonChat(InteractionChat):
    async def remove(self) -> None:
        """Delete the pressed message. The interaction's token can do so whoever posted it, and needs no permission."""
        async with self._response_lock:
            try:
                if not await self._while_valid(self._delete):
                    await self._public.webhooks.delete(self._public.channel, self._pressed)
            except discord.HTTPException as error:
                if error.code != _UNKNOWN_MESSAGE:  # two people pressed
                    with suppress(discord.HTTPException):
                        await self._send_privately(trouble.not_removed(self._public.channel))

    @property
    def _pressed(self) -> discord.Message:
        assert self._interaction.message is not None
        return self._interaction.message

    async def _delete(self) -> None:
        await self._defer()
        await self._interaction.delete_original_response()

    async def _report(self, post: Post) -> None:
        await self._defer()  # the old line stays until there is a new one

    async def _respond(self, post: Post) -> None:
        if post.private or not post.ok:
            await self._send_privately(replace(post, owner=None))
            return
        # Keep the original owner, or anybody could remove any line by pressing Again first.
        post = replace(post, owner=outgoing.button_value(self._pressed, outgoing.REMOVE) or post.owner)
        # An edit cannot change the name above a message, so another speaker's line needs its label.
        changes = outgoing.edit(post, in_character=self._pressed.author.name == post.voice)
        if self._interaction.response.is_done():
            await self._interaction.edit_original_response(**changes)
        else:
            await self._interaction.response.edit_message(**changes)
