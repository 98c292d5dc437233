"""Replies to a Slack request, with fallbacks for when Slack refuses a post."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from bot.gate import prepare
from bot.messages import Post, Reply
from bot.platforms.slack.client import SlackClient
from bot.platforms.slack.errors import SlackError
from bot.platforms.slack.lookup import SlackLookup
from bot.platforms.slack.markup import DIALECT, content, label
from bot.platforms.slack.scopes import CUSTOMIZE
from core.errors import Refusal

log = logging.getLogger(__name__)

_QUICK_EDITS = 12  # enough for a scene's turns; a longer job then slows down, and leaves the budget to others
_SLOW_EDIT_SECONDS = 10

_NO_DIRECT_MESSAGE = (
    "That is for you alone, and Slack would not let me send you a direct message ({}). "
    "Ask an admin to turn on the Messages tab under App Home in my settings, then try again."
)


@dataclass(frozen=True)
class ReplyTarget:
    channel: str
    user: str
    direct: bool
    thread: str | None = None
    response_url: str | None = None  # from a slash command or a button; it works where Bray is not a member


class SlackChat:
    dialect = DIALECT

    def __init__(self, client: SlackClient, lookup: SlackLookup, target: ReplyTarget) -> None:
        self._client = client
        self._lookup = lookup
        self._target = target
        self._progress: str | None = None  # the progress message's timestamp, which is Slack's id for it
        self._progress_sent_privately = False
        self._shown, self._shown_at, self._times_shown = "", 0.0, 0  # of progress
        self._files: list[dict[str, Any]] = []  # the answer's files, once they are uploaded

    async def is_admin(self) -> bool:
        try:
            return await self._lookup.is_admin(self._target.user)
        except SlackError as error:
            raise Refusal(await self._explain(error)) from None

    async def typing(self) -> None:
        """Slack has no typing indicator for channels, and the status that it offers in threads is for assistants."""

    async def progress(self, post: Post) -> None:
        if self._progress_sent_privately:  # a private message cannot be edited, so it is shown once
            return
        if self._progress and not self._is_worth_an_edit(post):
            return
        if not self._is_secret(post):
            self._shown, self._shown_at, self._times_shown = post.labelled, time.monotonic(), self._times_shown + 1
            with suppress(SlackError):
                self._progress = await self._show(post)
                return
        self._progress_sent_privately = True
        await self._send_privately(post)

    async def send(self, post: Post) -> None:
        try:
            # Upload first, so that the "Remove" button can name the files.
            self._files = await self._client.upload_unshared(post.files, post.voice)
        except SlackError as error:
            if not post.confidential:
                await self._deliver(replace(post, files=()))
            await self.tell(await self._explain(error))
        else:
            await self._deliver(post)
        if self._progress:
            with suppress(SlackError):
                await self._client.chat_delete(channel=self._target.channel, ts=self._progress)

    async def post_unasked(self, post: Post) -> None:
        try:
            await self._show(post)
        except SlackError as error:
            await self._explain(error)  # for the log: nobody is waiting

    async def tell(self, sentence: str) -> None:
        """Send a notice that only the asker sees."""
        await self._send_privately(_notice(sentence))

    async def _deliver(self, post: Post) -> None:
        if self._is_secret(post):
            await self._send_privately(post)
            return
        try:
            if await self._show(post) == self._progress:
                self._progress = None  # the progress message has become the answer
        except SlackError as error:
            await self._fall_back(post, error)
        else:
            await self._attach(self._target.channel, self._target.thread)

    def _is_worth_an_edit(self, progress: Post) -> bool:
        """Whether to show new progress. Past Slack's rate limit, the final answers would have to wait too."""
        is_due = self._times_shown <= _QUICK_EDITS or time.monotonic() - self._shown_at >= _SLOW_EDIT_SECONDS
        return is_due and progress.labelled != self._shown and self._client.edits.left >= 1

    def _is_secret(self, post: Post) -> bool:
        alone = self._target.channel.startswith("D") and not self._target.response_url
        return post.private and not alone

    def _content(self, post: Post, *, in_character: bool = False) -> dict[str, Any]:
        remove = post.owner and " ".join([post.owner, *(file["id"] for file in self._files)])
        return content(
            post.text if in_character else post.labelled,
            post.again,
            remove,
            post.choices,
            scene=bool(post.engine and not post.voice),
        )

    async def _show(self, post: Post) -> str:
        """Post for all to see, and return the message's timestamp."""
        channel = self._target.channel
        if post.voice and CUSTOMIZE in self._client.granted:  # an edit cannot change the sender's name
            shown = self._content(post, in_character=True)
            shown.update(username=label(post.voice), icon_url=post.avatar)
        else:
            shown = self._content(post)
            if self._progress:
                with suppress(SlackError):  # somebody may have deleted it
                    await self._client.chat_update(channel=channel, ts=self._progress, **shown)
                    return self._progress
        posted = await self._client.chat_postMessage(channel=channel, thread_ts=self._target.thread, **shown)
        return str(posted["ts"])

    async def _attach(self, channel: str, thread: str | None = None) -> bool:
        """Share the uploaded files in a channel. Return True if there were any and they were shared."""
        if self._files:
            try:
                await self._client.files_completeUploadExternal(files=self._files, channel_id=channel, thread_ts=thread)
                return True
            except SlackError as error:
                await self.tell(await self._explain(error))
        return False

    async def _fall_back(self, post: Post, error: SlackError) -> None:
        if not (error.uninvited and not post.files and await self._respond(post, response_type="in_channel")):
            await self._send_privately(post)
        if not (error.uninvited and self._target.direct):  # nobody can invite Bray to their own conversation
            await self.tell(await self._explain(error))

    async def _send_privately(self, post: Post) -> None:
        """Send a post to the asker alone: as an ephemeral message if possible, otherwise by direct message."""
        target, post = self._target, replace(post, owner=None)
        if not post.files and await self._send_ephemeral(post):  # no file can be private in a channel
            return
        try:
            posted = await self._client.chat_postMessage(channel=target.user, **self._content(post))
        except SlackError as error:
            log.warning("No way to reach %s about %s: %s", target.user, target.channel, error)
            if post.files:
                await self._send_ephemeral(_notice(_NO_DIRECT_MESSAGE.format(error.code)))
            return
        if post.files and await self._attach(posted["channel"]) and posted["channel"] != target.channel:
            await self.tell("I sent you the answer in a direct message.")

    async def _send_ephemeral(self, post: Post) -> bool:
        target = self._target
        if not target.thread and await self._respond(post, response_type="ephemeral"):
            return True
        try:
            await self._client.chat_postEphemeral(
                channel=target.channel, user=target.user, thread_ts=target.thread, **self._content(post)
            )
        except SlackError:
            return False
        return True

    async def _respond(self, post: Post, **how: object) -> bool:
        """Post through the response URL. Return False if there is none or it fails, as when it has expired."""
        if self._target.response_url:
            with suppress(SlackError):
                body = self._content(post) | {"replace_original": False} | how
                await self._client.respond(self._target.response_url, body)
                return True
        return False

    async def _explain(self, error: SlackError) -> str:
        channel = self._target.channel
        name = "" if self._target.direct else await self._lookup.name(f"#{channel}")
        log.warning("Slack refused a call for %s: %s", f"#{name}" if name else channel, error)
        return error.explain(f"#{name}" if name else "this conversation")


def _notice(sentence: str) -> Post:
    return prepare(Reply(sentence, ok=False, private=True), DIALECT)
