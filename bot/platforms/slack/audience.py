"""Who can read a Slack channel: its members and, if it is public, every member of the workspace who is no guest."""

import asyncio
import logging
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from math import inf
from typing import NamedTuple

from bot.platforms.slack.channel_info import ChannelInfoCache
from bot.platforms.slack.client import Json, SlackClient, paged
from bot.platforms.slack.errors import SlackError

log = logging.getLogger(__name__)

_MEMBERS_PAGE, _USERS_PAGE = 1000, 200  # a user's record is large, and Slack advises no more
_USERS_SECONDS = 3600  # between two listings of the workspace, in case an event was lost
_RETRY_SECONDS = 30


class Audience(NamedTuple):
    """See the fields of the same names in `Message`. By default nothing is known of the readers."""

    outsiders: bool = True
    also_read: Mapping[str, bool] = {}


class Audiences:
    def __init__(self, client: SlackClient, info_cache: ChannelInfoCache) -> None:
        self._client, self._info_cache = client, info_cache
        self._guests: set[str] = set()
        self._bots: set[str] = set()
        self._listed = False  # the workspace's users have been listed once
        self._listing_due = inf  # each connection begins with a listing
        self._members: dict[str, frozenset[str]] = {}  # by channel
        self._changes = 0  # so that a list which was fetched during a change is not kept

    async def of(self, channel: str, learned: Iterable[str]) -> Audience:
        """Describe a channel's readers. `learned` has the channels that they may also be able to read."""
        with suppress(SlackError):
            if self._listed and not (await self._info_cache.access(channel)).shared:
                guests = self._guests and self._guests & await self._members_of(channel)
                also_read = {id: await self._all_read(channel, guests, id) for id in learned if id != channel}
                return Audience(bool(guests), also_read)
        return Audience()

    async def list_users(self) -> None:
        """Find the workspace's guests and bots. Until this succeeds, any channel may hold guests."""
        self._listing_due = time.monotonic() + _USERS_SECONDS
        try:
            async for page in paged(self._client.users_list, limit=_USERS_PAGE):
                for user in page["members"]:
                    self.note_user(user)
        except SlackError as error:
            log.warning("Slack did not list the workspace's guests (%s). Trying again soon.", error)
            self._listing_due = 0
        else:
            self._listed = True

    async def list_periodically(self) -> None:
        while True:
            await asyncio.sleep(_RETRY_SECONDS)
            if time.monotonic() >= self._listing_due:
                await self.list_users()

    def note_user(self, user: Json) -> None:
        is_guest = (user.get("is_restricted") or user.get("is_ultra_restricted")) and not user.get("deleted")
        for group, belongs in ((self._guests, is_guest), (self._bots, user.get("is_bot"))):
            (group.add if belongs else group.discard)(user["id"])

    async def on_user_change(self, event: Json) -> None:
        self.note_user(event["user"])

    async def on_membership(self, event: Json) -> None:
        """Handle somebody's joining or leaving a channel. One who joins may be a new guest."""
        self.mark_stale(event["channel"])
        if event["type"] == "member_joined_channel":
            self._guests.add(event["user"])  # until Slack says otherwise
            try:
                self.note_user((await self._client.users_info(user=event["user"]))["user"])
            except SlackError:
                self._listing_due = 0

    def mark_stale(self, channel: str | None = None) -> None:
        """Have the members of one channel, or of all, fetched again when next needed."""
        self._changes += 1
        self._members = {id: members for id, members in self._members.items() if channel not in (None, id)}

    async def _all_read(self, channel: str, guests: set[str], source: str) -> bool:
        """Whether all who can read `channel`, among them these guests, can read `source`."""
        with suppress(SlackError):
            if not (await self._info_cache.access(source)).private:
                return not guests or guests <= await self._members_of(source)
            if (await self._info_cache.access(channel)).private:
                return await self._members_of(channel) - self._bots <= await self._members_of(source)
        return False

    async def _members_of(self, channel: str) -> frozenset[str]:
        if channel in self._members:
            return self._members[channel]
        changes = self._changes
        pages = paged(self._client.conversations_members, channel=channel, limit=_MEMBERS_PAGE)
        members = frozenset([member async for page in pages for member in page["members"]])
        # Slack reports joining and leaving only in channels that Bray is in, which are the current ones.
        if (await self._info_cache.access(channel)).current and changes == self._changes:
            self._members[channel] = members
        return members
