"""What a message in a thread replies to: the thread's first message."""

from contextlib import suppress

from bot.messages import MENTION, RepliedTo
from bot.platforms.slack.client import Identity, Json, SlackClient
from bot.platforms.slack.errors import SlackError
from bot.platforms.slack.lookup import SlackLookup
from bot.platforms.slack.markup import as_typed, line_in

_CAPACITY = 4096


class Threads:
    def __init__(self, client: SlackClient, identity: Identity, lookup: SlackLookup) -> None:
        self._client, self._identity, self._lookup = client, identity, lookup
        self._others: dict[tuple[str, str], None] = {}  # threads not started by a voice's line, oldest first

    async def line_above(self, event: Json) -> RepliedTo | None:
        """Return the thread's first message if it is a voice's line or a scene, or else None.

        Replies under Bray's help or its announcement are not meant for Bray.
        """
        key = (event["channel"], event["thread_ts"])
        author = event.get("parent_user_id")  # a post under a character's name has none
        if author not in (None, self._identity.user, self._identity.bot) or key in self._others:
            return None
        with suppress(SlackError):
            if (first := await self._fetch(*key)) and (first.voice or first.again or first.scene):
                return first
            self._others[key] = None
            if len(self._others) > _CAPACITY:
                del self._others[next(iter(self._others))]
        return None

    async def first(self, channel: str, thread: str) -> RepliedTo | None:
        with suppress(SlackError):
            return await self._fetch(channel, thread)
        return None

    async def _fetch(self, channel: str, thread: str) -> RepliedTo | None:
        answer = await self._client.conversations_history(channel=channel, latest=thread, inclusive=True, limit=1)
        found = [one for one in answer["messages"] if one["ts"] == thread and one.get("subtype") != "tombstone"]
        return await self._read(channel, found[0]) if found else None

    async def _read(self, channel: str, message: Json) -> RepliedTo:
        if message.get("bot_id") == self._identity.bot:
            return line_in(message)
        text, mentions = as_typed(message.get("text", ""))
        names = await self._lookup.names(mentions, channel)
        return RepliedTo(MENTION.sub(lambda match: match[1][0] + names.get(match[2], "someone"), text))
