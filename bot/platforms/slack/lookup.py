"""Looks up Slack's users and channels, with a cache."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress

from bot.platforms.slack.client import Json, SlackClient
from bot.platforms.slack.errors import SlackError

_CAPACITY = 4096
_KEEP_SECONDS = 3600
_MOST_MENTIONS = 20  # looked up for one message
_RANKS = ("is_admin", "is_owner", "is_primary_owner")


class SlackLookup:
    def __init__(self, client: SlackClient, team: str) -> None:
        self._client = client
        self._team = team
        self._known: dict[str, tuple[float, Json]] = {}  # oldest first

    async def is_admin(self, user: str) -> bool:
        found: Json = (await self._client.users_info(user=user))["user"]
        # On Enterprise Grid the second has the organisation's ranks. A shared channel also holds outsiders' admins.
        scopes = (found, found.get("enterprise_user", {}))
        return self._is_ours(found) and any(scope.get(rank) for scope in scopes for rank in _RANKS)

    async def is_member(self, user: str) -> bool:
        """Whether a user belongs to this workspace. Raises a SlackError if the look-up fails."""
        try:
            return bool((await self._fetch_cached(f"@{user}"))["ours"])
        except SlackError as error:
            if error.code in ("user_not_found", "user_not_visible"):
                return False
            raise

    async def is_direct(self, channel: str, called: str = "") -> bool:
        """Whether a conversation is a direct or group direct message.

        `called` is its name as a slash command or a button gives it, for conversations that Bray cannot look up.
        """
        if channel.startswith("D"):
            return True
        if found := await self._look_up(f"#{channel}"):
            return bool(found["direct"])
        return not called or called.startswith("mpdm-")

    async def name(self, mention: str) -> str:
        """Return the name behind "@U1" or "#C1", or "" if the look-up fails."""
        return str((await self._look_up(mention)).get("name", ""))

    async def names(self, mentions: Mapping[str, str], here: str, asker: str | None = None) -> dict[str, str]:
        """Return the name of each mention from `as_typed`, by id. Only an admin is told a private channel's name."""
        unnamed = [key for key, name in mentions.items() if not name and "&" not in key][:_MOST_MENTIONS]
        entries = dict(zip(unnamed, await asyncio.gather(*map(self._look_up, unnamed)), strict=True))
        found = {key: entry.get("name", "") for key, entry in entries.items()}
        hidden = {key: "private-channel" for key, entry in entries.items() if entry.get("private") and key[1:] != here}
        with suppress(SlackError):
            if hidden and asker and await self.is_admin(asker):
                hidden = {}
        return {key.lstrip("@&#"): name for key, name in {**mentions, **found, **hidden}.items() if name}

    def _is_ours(self, user: Json) -> bool:
        # On Enterprise Grid, `team_id` may name the organisation or any of a member's workspaces, or be absent.
        teams = (user.get("team_id"), *user.get("enterprise_user", {}).get("teams", ()))
        return self._team in teams and not user.get("is_stranger")

    async def _look_up(self, mention: str) -> Json:
        try:
            return await self._fetch_cached(mention)
        except SlackError:  # the reply matters more than a name in it
            return self._known.get(mention, (0, {}))[1]

    async def _fetch_cached(self, mention: str) -> Json:
        expiry, found = self._known.get(mention, (0, {}))
        if expiry <= time.monotonic():
            found = await self._fetch(mention)
            self._known.pop(mention, None)
            self._known[mention] = (time.monotonic() + _KEEP_SECONDS, found)
            if len(self._known) > _CAPACITY:
                del self._known[next(iter(self._known))]
        return found

    async def _fetch(self, mention: str) -> Json:
        if mention.startswith("@"):
            user = (await self._client.users_info(user=mention[1:]))["user"]
            return {"name": display_name(user.get("profile", {})) or user.get("name", ""), "ours": self._is_ours(user)}
        channel = (await self._client.conversations_info(channel=mention[1:]))["channel"]
        return {
            "name": channel.get("name", ""),
            "direct": channel.get("is_mpim", False),
            "private": channel.get("is_private"),
        }


def display_name(profile: Json) -> str:
    return str(profile.get("display_name") or profile.get("real_name") or "")
