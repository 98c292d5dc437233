"""How far Bray has followed each learned channel, so that it knows what to look for after a gap."""

import msgspec
from msgspec import Struct

from core.corpora.channels import Span
from core.store import keys
from core.store.client import Client


class Place(Struct, frozen=True):
    """A place in a comparison with a channel's history. It holds only ids and times."""

    before: float  # this and `bookmark` are as for `ChannelSource.history`
    bookmark: str | None = ""
    covered: tuple[Span, ...] = ()


class CatchUpClient(Client):
    async def heard_until(self, space: str, channel: str) -> float | None:
        """Return the time up to which Bray has missed none of a channel's new messages, if that is known."""
        stored: float | None = await self.redis.zscore(keys.heard(space), channel)
        return stored

    async def note_heard(self, space: str, channel: str, until: float) -> None:
        await self.redis.zadd(keys.heard(space), {channel: until}, gt=True)

    async def place(self, space: str, channel: str) -> Place | None:
        """Return where a comparison was interrupted, if one was."""
        stored = await self.redis.hget(keys.compared(space), channel)
        return msgspec.json.decode(stored, type=Place) if stored else None

    async def keep_place(self, space: str, channel: str, place: Place) -> None:
        if place.bookmark is None:
            await self.redis.hdel(keys.compared(space), channel)
        else:
            await self.redis.hset(keys.compared(space), channel, msgspec.json.encode(place))
