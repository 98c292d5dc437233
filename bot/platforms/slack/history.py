"""A channel's old messages: a page of the channel, newest first, then the threads under that page, and so on.

Slack's cursors expire, so a bookmark is three timestamps instead: the oldest of the channel's messages that was read,
the one whose thread was read last, and the last reply read there. Timestamps have a fixed width, and sort as text.
"""

from collections.abc import AsyncIterator
from typing import NamedTuple

from bot.platforms.slack.client import Json, SlackClient, paged
from bot.platforms.slack.errors import SlackError
from core.corpora.channels import Span, id_number

PAGE_SIZE = 200


class RawPage(NamedTuple):
    """A `Page` whose messages are still Slack's."""

    messages: list[Json]
    bookmark: str | None
    covered: tuple[Span, ...] = ()


async def pages(client: SlackClient, channel: str, before: float, bookmark: str) -> AsyncIterator[RawPage]:
    """Yield each page of messages. No message is yielded twice."""
    end = f"{before:017.6f}"
    oldest, root, reply = bookmark.split("/") if bookmark else (end, end, end)
    limited = False
    history = paged(client.conversations_history, channel=channel, latest=root, inclusive=True, limit=PAGE_SIZE)
    async for answer in history:
        page, limited = answer["messages"], limited or bool(answer.get("is_limited"))
        # A reply that was also sent to the channel is read with its thread.
        messages = [one for one in page if one.get("thread_ts", one["ts"]) == one["ts"]]
        if unread := [one for one in messages if one["ts"] < oldest]:
            oldest = unread[-1]["ts"]
            yield RawPage(unread, bookmark := f"{oldest}/{root}/{reply}")
        for thread in (one["ts"] for one in messages if one.get("reply_count")):
            async for replies in _replies(client, channel, thread, reply if thread == root else thread, end):
                root, reply = thread, replies[-1]["ts"]
                yield RawPage(replies, bookmark := f"{oldest}/{root}/{reply}")
        if page:
            root, reply = page[-1]["ts"], end
            if bookmark != (bookmark := f"{oldest}/{root}/{reply}"):
                yield RawPage([], bookmark, _covered(root, end))
    # The free plan hides old messages without deleting them, so nothing is known of those.
    yield RawPage([], None, _covered(root if limited else "1", end))


def _covered(oldest: str, end: str) -> tuple[Span, ...]:
    """Return the spans of the channel's messages from `oldest` on, and of the threads under them."""
    first, last = id_number(oldest), id_number(end) - 1
    return Span(0, 0, first, last), Span(first, last, 0, last)


async def _replies(client: SlackClient, channel: str, thread: str, after: str, end: str) -> AsyncIterator[list[Json]]:
    answers = paged(client.conversations_replies, channel=channel, ts=thread, oldest=after, limit=PAGE_SIZE)
    try:
        async for answer in answers:
            # Slack adds the thread's first message.
            if replies := [one for one in answer["messages"] if after < one["ts"] < end]:
                yield replies
    except SlackError as error:
        if error.code != "thread_not_found":  # deleted meanwhile
            raise
