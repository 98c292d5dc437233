"""Handles the "Again" and "Remove" buttons under a post."""

from contextlib import suppress
from dataclasses import replace

from bot.messages import Post
from bot.platforms.slack.chat import ReplyTarget, SlackChat
from bot.platforms.slack.client import Json, SlackClient
from bot.platforms.slack.errors import SlackError
from bot.platforms.slack.lookup import SlackLookup
from bot.platforms.slack.markup import REMOVE, button_value, content


class PressedChat(SlackChat):
    """A new line replaces the pressed one, and a refusal is for the presser alone."""

    def __init__(self, client: SlackClient, lookup: SlackLookup, target: ReplyTarget, pressed: Json) -> None:
        super().__init__(client, lookup, target)
        self._pressed = pressed  # empty for a private message
        self.owner, *self._old_files = (button_value(pressed, REMOVE) or "").split() or [""]

    async def progress(self, post: Post) -> None:
        """Show no progress: the old line stays until the new one is ready."""

    async def _deliver(self, post: Post) -> None:
        post = replace(post, owner=self.owner)  # or anybody could take over a post by pressing "Again"
        if not post.ok:
            await self._send_privately(post)
        elif await self._post_anew(post):
            await self._attach(self._target.channel, self._target.thread)
            await self.remove()
        elif await self._edit(post) or await self._respond(post, replace_original=True):
            await self._attach(self._target.channel, self._target.thread)
            await self._delete_files()
        else:
            await super()._deliver(post)

    async def remove(self) -> None:
        channel, ts = self._target.channel, self._pressed["ts"]
        await self._delete_files()
        with suppress(SlackError):
            await self._client.chat_delete(channel=channel, ts=ts)
            return
        with suppress(SlackError):  # the only way to delete a post that was sent through a response URL
            await self._client.respond(self._target.response_url or "", {"delete_original": True})
            return
        try:
            await self._client.chat_update(channel=channel, ts=ts, **content("Removed."))
        except SlackError as error:
            if error.code != "message_not_found":
                await self.tell(await self._explain(error))

    async def _post_anew(self, post: Post) -> bool:
        """Post a new message if the old one has a character's name, which an edit may drop along with the avatar."""
        if self._pressed.get("username"):
            with suppress(SlackError):
                await self._show(post)
                return True
        return False

    async def _edit(self, post: Post) -> bool:
        if self._pressed:
            with suppress(SlackError):
                shown = self._content(post)
                await self._client.chat_update(channel=self._target.channel, ts=self._pressed["ts"], **shown)
                return True
        return False

    async def _delete_files(self) -> None:
        for file in self._old_files:
            with suppress(SlackError):
                await self._client.files_delete(file=file)
