"""Which of Slack's messages are a person's own words, and which of those may be learned."""

import re

from bot.channel_source import ChannelMessage
from bot.platforms.slack.client import Identity, Json
from bot.platforms.slack.lookup import SlackLookup
from bot.platforms.slack.markup import as_typed

_SPOKEN = (None, "file_share", "me_message", "thread_broadcast")  # other subtypes are edits, joins and the like
_SLACK_ITSELF = ("USLACKBOT", "USLACK")


class MessageFilter:
    def __init__(self, identity: Identity, lookup: SlackLookup) -> None:
        self._identity, self._lookup = identity, lookup
        self._bray = re.compile(rf"\s?<@{identity.user}(?:\|[^>]*)?>(?:[:,](?!\S))?")

    def is_from_a_person(self, message: Json) -> bool:
        if message.get("subtype") not in _SPOKEN or message.get("bot_id"):
            return False
        return message.get("user") not in (None, *_SLACK_ITSELF, self._identity.user)

    def is_addressed(self, message: Json) -> bool:
        return bool(self._bray.match(message.get("text", "").lstrip()))

    def without_bray(self, message: Json) -> tuple[str, bool]:
        """Return a message's text without mentions of Bray, and whether it had any."""
        text, mentions = self._bray.subn("", message.get("text", ""))
        return (text.lstrip() if mentions else text), bool(mentions)

    async def to_channel_message(self, message: Json) -> ChannelMessage | None:
        """Convert a message for learning, or return None if it is never learned.

        Raises a SlackError if its author's workspace cannot be looked up.
        """
        if not self.is_from_a_person(message) or self.is_addressed(message) or not await self._is_ours(message):
            return None
        text, _ = as_typed(message.get("text", ""))
        ts = message["ts"]
        return ChannelMessage(ts, message["user"], text, float(ts), message.get("thread_ts"), "edited" in message)

    async def _is_ours(self, message: Json) -> bool:
        """Whether the author is in this workspace.

        The learning announcement does not cover other workspaces' members.
        """
        # An upload's message names no workspace. On Enterprise Grid, a message may name another of its author's.
        team = message.get("user_team") or message.get("team")
        return team == self._identity.team or await self._lookup.is_member(message["user"])
