"""Who can read each learned channel: Slack's last answer, corrected by every event since."""

from dataclasses import dataclass, replace

from bot.platforms.slack.client import Json, SlackClient
from bot.platforms.slack.errors import SlackError
from core.corpora.channels import ChannelInfo


@dataclass(frozen=True)
class _Known:
    name: str
    private: bool = True
    shared: bool = True  # with another organisation
    current: bool = True


class ChannelInfoCache:
    def __init__(self, client: SlackClient) -> None:
        self._client = client
        self._known: dict[str, _Known] = {}
        self._deleted: set[str] = set()
        self.unsure = False  # Slack has failed to answer since the last `doubt` of them all

    async def channel_info(self, channel: str) -> ChannelInfo | None:
        if channel in self._deleted:
            return None
        known = self._known.get(channel) or _Known(channel, current=False)
        if not known.current:
            try:
                await self.look_up(channel)
            except SlackError as error:
                # "Not found" is also Slack's word for a private channel that Bray is not in: it proves no deletion.
                self._known[channel] = _Known(known.name, current=error.lasting)
                self.unsure |= not error.lasting
            known = self._known[channel]
        return ChannelInfo(channel, known.name, known.private or known.shared)

    async def is_shared(self, channel: str) -> bool:
        """Or may be."""
        return not await self.channel_info(channel) or self._known[channel].shared

    async def look_up(self, channel: str) -> Json:
        """Ask Slack now."""
        found: Json = (await self._client.conversations_info(channel=channel))["channel"]
        shared = bool(found.get("is_ext_shared") or found.get("is_pending_ext_shared"))
        heard = bool(found.get("is_member"))  # otherwise no event would tell of a change
        self._known[channel] = _Known(found.get("name", channel), found.get("is_private", True), shared, heard)
        return found

    def notice(self, channel: str, *, private: bool, shared: bool) -> bool:
        """Take in what a message's event says of its channel. True if that is news."""
        known = self._known.get(channel)
        if not known or (known.private, known.shared) == (private, shared):
            return False
        if private > known.private or shared > known.shared:
            self._known[channel] = _Known(known.name, private or known.private, shared or known.shared)
        elif private < known.private:  # the event may be a late retry, so it is not believed
            self.doubt(channel)
        else:  # not every event says that its channel is shared
            return False
        return True

    def doubt(self, channel: str | None = None) -> None:
        """Ask again next time, about one channel or all."""
        self.unsure &= channel is not None
        for id, known in self._known.items():
            if channel in (None, id):
                self._known[id] = replace(known, current=False)

    def delete(self, channel: str) -> None:
        self._deleted.add(channel)
