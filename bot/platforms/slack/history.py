"""A channel's old messages: a page of the channel, newest first, then the threads under that page, and so on.

Slack's cursors expire, so a bookmark is three timestamps instead: the oldest of the channel's messages that was read,
the one whose thread was read last, and the last reply read there. Timestamps have a fixed width, and sort as text.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from bot.platforms.slack.client import Json, SlackClient
from bot.platforms.slack.errors import SlackError

PAGE_SIZE = 200


async def pages(
    client: SlackClient, channel: str, before: float, bookmark: str
) -> AsyncIterator[tuple[list[Json], str]]:
    """Yield each page of messages with the bookmark that resumes after it. No message is yielded twice."""
    end = f"{before:017.6f}"
    oldest, root, reply = bookmark.split("/") if bookmark else (end, end, end)
    async for page in _paged(client.conversations_history, channel=channel, latest=root, inclusive=True):
        # A reply that was also sent to the channel is read with its thread.
        messages = [one for one in page if one.get("thread_ts", one["ts"]) == one["ts"]]
        if unread := [one for one in messages if one["ts"] < oldest]:
            oldest = unread[-1]["ts"]
            yield unread, f"{oldest}/{root}/{reply}"
        for thread in (one["ts"] for one in messages if one.get("reply_count")):
            async for replies in _replies(client, channel, thread, reply if thread == root else thread, end):
                root, reply = thread, replies[-1]["ts"]
                yield replies, f"{oldest}/{root}/{reply}"
        if page:
            root, reply = page[-1]["ts"], end


async def _replies(client: SlackClient, channel: str, thread: str, after: str, end: str) -> AsyncIterator[list[Json]]:
    try:
        async for page in _paged(client.conversations_replies, channel=channel, ts=thread, oldest=after):
            if replies := [one for one in page if after < one["ts"] < end]:  # Slack adds the thread's first message
                yield replies
    except SlackError as error:
        if error.code != "thread_not_found":  # deleted meanwhile
            raise


async def _paged(method: Callable[..., Awaitable[Any]], **arguments: object) -> AsyncIterator[list[Json]]:
    cursor = None
    while True:
        answer = await method(limit=PAGE_SIZE, cursor=cursor, **arguments)
        yield answer["messages"]
        if not (cursor := answer.get("response_metadata", {}).get("next_cursor")):
            return
