"""Passes Slack's messages, edits and deletions to the listener, and has it review channels when they change."""

import asyncio
import time
from contextlib import suppress

from redis import RedisError

from bot.channel_source import ChannelMessage
from bot.platforms.slack.audience import Audiences
from bot.platforms.slack.channel_info import ChannelInfoCache
from bot.platforms.slack.client import Json, SlackClient
from bot.platforms.slack.errors import SlackError
from bot.platforms.slack.message_filter import MessageFilter
from bot.routing.router import Router

REVIEW_SECONDS = 600
RETRY_SECONDS = 30

CHANGED = ("channel_left", "channel_shared", "channel_unshared", "group_left")
DELETED = ("channel_deleted", "group_deleted")
_NOTICES = ("channel_convert_to_private", "channel_convert_to_public", "channel_name", "group_name")


class Follower:
    def __init__(
        self,
        router: Router,
        client: SlackClient,
        space: str,
        info_cache: ChannelInfoCache,
        audiences: Audiences,
        message_filter: MessageFilter,
    ) -> None:
        self._router, self._listener, self._client = router, router.listener, client
        self._space, self._info_cache, self._message_filter = space, info_cache, message_filter
        self._audiences = audiences
        self._in_order = asyncio.Lock()  # each event has its own task, and an edit must not overtake its message
        self._due = time.monotonic() + REVIEW_SECONDS

    async def on_message(self, event: Json) -> None:
        channel, kind = event.get("channel", ""), event.get("channel_type")
        if kind not in ("channel", "group"):
            return
        async with self._in_order:
            if event.get("subtype") in _NOTICES:
                self._info_cache.mark_stale(channel)
            changed = self._info_cache.notice(channel, private=kind == "group", shared=event["is_ext_shared_channel"])
            if changed or event.get("subtype") in _NOTICES:
                await self._review()
            match event.get("subtype"):
                case "message_deleted":
                    await self._delete(channel, event["deleted_ts"], event.get("previous_message", {}))
                case "message_changed":
                    await self._change(channel, event)
                case _:
                    await self._add_message(channel, event)

    async def on_change(self, event: Json) -> None:
        """Review a channel that Bray has joined or left, or that has been shared or unshared."""
        if event["type"] not in ("channel_shared", "channel_unshared"):  # Slack reports only the channels Bray is in
            self._listener.note_gap(self._space, event["channel"])
        async with self._in_order:
            self._info_cache.mark_stale(event["channel"])
            self._audiences.mark_stale(event["channel"])
            await self._review()

    async def on_deleted(self, event: Json) -> None:
        async with self._in_order:
            self._info_cache.delete(event["channel"])
            await self._review()

    async def on_connection(self, *, after_gap: bool) -> None:
        """Handle a new connection. After a gap, any event may have been lost."""
        if after_gap:
            self._listener.note_gap(self._space)
        await asyncio.gather(self._review_afresh(), self._audiences.list_users())

    async def _review_afresh(self) -> None:
        """Review all channels afresh, in case events were lost."""
        async with self._in_order:
            self._due = time.monotonic() + REVIEW_SECONDS
            self._info_cache.mark_stale()
            self._audiences.mark_stale()
            await self._review(arriving=True)

    async def review_periodically(self) -> None:
        while True:
            await asyncio.sleep(RETRY_SECONDS)
            if self._info_cache.unsure or time.monotonic() >= self._due:
                with suppress(SlackError):
                    await self._client.auth_test()  # in an outage every channel would look private
                    await self._review_afresh()

    async def _review(self, *, arriving: bool = False) -> None:
        try:
            if arriving:
                await self._router.presence.arrive(self._space)
            await self._listener.review(self._space)
        except RedisError:
            self._due = 0

    async def _add_message(self, channel: str, message: Json) -> None:
        if not (self._router.services.settings.learn_from_chat and self._message_filter.is_from_a_person(message)):
            return
        try:
            known = await self._router.services.store.events.channel(self._space, channel)
            wanted = known and known.following
            if (
                wanted
                and (converted := await self._message_filter.to_channel_message(message))
                and await self._is_new(channel, message)
            ):
                await self._listener.add_message(self._space, channel, converted)
        except RedisError, SlackError:
            self._listener.note_gap(self._space, channel)

    async def _change(self, channel: str, event: Json) -> None:
        """Handle a `message_changed` event. Slack also sends one when a link unfurls or a thread gets a reply."""
        message, before = event["message"], event.get("previous_message", {})
        if message.get("subtype") == "tombstone":  # a thread's first message was deleted. Its replies stay
            await self._delete(channel, message["ts"], before)
        elif self._message_filter.is_from_a_person(message) and message.get("text") != before.get("text"):
            converted = ChannelMessage(message["ts"], message["user"], "", float(message["ts"]))
            with suppress(SlackError):
                converted = await self._message_filter.to_channel_message(message) or converted
            if await self._is_new(channel, event):  # a retry would undo a later edit
                await self._listener.edit(self._space, channel, converted)

    async def _delete(self, channel: str, ts: str, message: Json) -> None:
        if not message or self._message_filter.is_from_a_person(message):
            await self._listener.delete(self._space, channel, {ts: float(ts)})

    async def _is_new(self, channel: str, event: Json) -> bool:
        return await self._router.mark_seen(f"{self._space}:{channel}:{event['ts']}:learned")
