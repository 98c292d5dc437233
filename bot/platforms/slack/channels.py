"""Slack's ChannelSource: the channels that Bray can learn from."""

import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager

from bot.budget import Budget
from bot.channel_source import Page
from bot.messages import Post
from bot.platforms.slack import history
from bot.platforms.slack.channel_info import ChannelInfoCache
from bot.platforms.slack.client import SlackClient
from bot.platforms.slack.errors import SlackError
from bot.platforms.slack.lookup import SlackLookup
from bot.platforms.slack.markup import DIALECT, content
from bot.platforms.slack.message_filter import MessageFilter
from core.corpora.channels import ChannelInfo
from core.errors import Refusal

log = logging.getLogger(__name__)


class SlackChannels:
    dialect = DIALECT

    def __init__(self, client: SlackClient, lookup: SlackLookup, message_filter: MessageFilter) -> None:
        self._client, self._lookup, self._message_filter = client, lookup, message_filter
        self.info_cache = ChannelInfoCache(client)
        self.catch_up_budget = Budget(per_minute=30, burst=10)  # of Slack's 50: a reply in a thread needs one too

    async def channel_info(self, space: str, channel: str) -> ChannelInfo | None:
        return await self.info_cache.channel_info(channel)

    async def check(self, space: str, channel: str) -> None:
        async with self._explained(channel):
            found = await self.info_cache.look_up(channel)
            if found.get("is_im") or found.get("is_mpim"):
                raise Refusal("I learn nothing in direct messages. Name a channel.")
            if found.get("is_archived"):
                raise SlackError("is_archived")
            if not found.get("is_member"):
                raise SlackError("not_in_channel")
            await self._client.conversations_history(channel=channel, limit=1)

    async def announce(self, space: str, channel: str, post: Post) -> None:
        async with self._explained(channel):
            await self._client.chat_postMessage(channel=channel, **content(post.text))

    async def history(self, space: str, channel: str, before: float, bookmark: str) -> AsyncGenerator[Page]:
        async with self._explained(channel):
            async for messages, after, covered in history.pages(self._client, channel, before, bookmark):
                converted = [await self._message_filter.to_channel_message(one) for one in messages]
                yield Page([one for one in converted if one], after, covered, requests=int(bool(messages)))

    @asynccontextmanager
    async def _explained(self, channel: str) -> AsyncIterator[None]:
        try:
            yield
        except SlackError as error:
            name = await self._lookup.name(f"#{channel}")
            log.warning("Slack refused a call to learn #%s: %s", name or channel, error)
            raise Refusal(error.explain(f"#{name}" if name else "that channel")) from None
