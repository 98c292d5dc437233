"""Caches who can read each learned channel: Slack's last answer, updated by the events since."""

from dataclasses import dataclass, replace

from bot.platforms.slack.client import Json, SlackClient
from bot.platforms.slack.errors import SlackError
from core.corpora.channels import ChannelInfo


@dataclass(frozen=True)
class Access:
    name: str
    private: bool = True
    shared: bool = True  # with another organisation, or another workspace of this one
    current: bool = True  # events keep it up to date


class ChannelInfoCache:
    def __init__(self, client: SlackClient) -> None:
        self._client = client
        self._known: dict[str, Access] = {}
        self._deleted: set[str] = set()
        self.unsure = False  # a look-up has failed since all channels were last marked stale

    async def channel_info(self, channel: str) -> ChannelInfo | None:
        if channel in self._deleted:
            return None
        known = await self.access(channel)
        return ChannelInfo(channel, known.name, known.private or known.shared)

    async def access(self, channel: str) -> Access:
        """Return who can read a channel. If Slack will not say, it counts as both private and shared."""
        known = self._known.get(channel) or Access(channel, current=False)
        if not known.current:
            try:
                await self.look_up(channel)
            except SlackError as error:
                # "Not found" is also Slack's word for a private channel that Bray is not in: it proves no deletion.
                self._known[channel] = Access(known.name, current=error.lasting)
                self.unsure |= not error.lasting
        return self._known[channel]

    async def look_up(self, channel: str) -> Json:
        """Fetch a channel from Slack, update the cache and return Slack's answer."""
        found: Json = (await self._client.conversations_info(channel=channel))["channel"]
        shared = any(
            found.get(flag) for flag in ("is_shared", "is_org_shared", "is_ext_shared", "is_pending_ext_shared")
        )
        is_member = bool(found.get("is_member"))  # Slack sends events only for channels that Bray is in
        self._known[channel] = Access(found.get("name", channel), found.get("is_private", True), shared, is_member)
        return found

    def notice(self, channel: str, *, private: bool, shared: bool) -> bool:
        """Update the cache from what a message event says of its channel. Return True if the channel needs a review."""
        known = self._known.get(channel)
        if not known or (known.private, known.shared) == (private, shared):
            return False
        if private > known.private or shared > known.shared:
            self._known[channel] = Access(known.name, private or known.private, shared or known.shared)
        elif private < known.private:  # the event may be a late retry, so it is not believed
            self.mark_stale(channel)
        else:  # not every event says that its channel is shared
            return False
        return True

    def mark_stale(self, channel: str | None = None) -> None:
        """Have one channel, or all of them, fetched again when next needed."""
        self.unsure &= channel is not None
        for id, known in self._known.items():
            if channel in (None, id):
                self._known[id] = replace(known, current=False)

    def delete(self, channel: str) -> None:
        self._deleted.add(channel)
        self._known[channel] = Access(channel)
