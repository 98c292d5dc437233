"""Answers to a slash command, a menu's command or a guess, each with a new message."""

from contextlib import suppress

import discord

from bot.messages import Post
from bot.platforms.discord import outgoing
from bot.platforms.discord.interaction_chat import InteractionChat


class SlashChat(InteractionChat):
    _answers_anew = True

    async def _report(self, post: Post) -> None:
        await self._defer()
        shown = await self._interaction.edit_original_response(**outgoing.edit(post))
        if not self._private:
            # Addressed by its channel, the same message can still be edited when the token has expired.
            self._public.shown = discord.PartialMessage(channel=shown.channel, id=shown.id)

    async def _respond(self, post: Post) -> None:
        private = self._private or post.private
        if not private and await self._speak_in_character(post):
            await self._remove_placeholder()
        elif not self._interaction.response.is_done():
            await self._interaction.response.send_message(**outgoing.new(post), ephemeral=private)
        elif private == self._private:
            await self._interaction.edit_original_response(**outgoing.edit(post))
        else:
            # A first follow-up would fill the public placeholder, whatever it says about privacy.
            await self._interaction.edit_original_response(**outgoing.ELLIPSIS)
            await self._send_privately(post)
            await self._remove_placeholder()

    async def _speak_in_character(self, post: Post) -> bool:
        """Post through the webhook under the voice's name, and return whether that worked.

        An interaction's response cannot take another name, so it is only a placeholder until the webhook has posted.
        """
        webhooks, channel = self._public.webhooks, self._public.channel
        if not webhooks.can_speak(channel, post):
            return False
        await self._defer()
        return await webhooks.speak(channel, post)

    async def _remove_placeholder(self) -> None:
        with suppress(discord.HTTPException):
            await self._interaction.delete_original_response()
