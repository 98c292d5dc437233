"""What the bot remembers of its platforms: the spaces that it is in, events already seen, and its own restarts."""

from core.store import keys
from core.store.client import Client

_SEEN_SECONDS = 15 * 60  # Slack's last retry comes after five minutes
_STARTS_SECONDS = 3600


class PlatformsClient(Client):
    async def mark_seen(self, event: str) -> bool:
        """Mark a platform's event as seen. Return False if it is a duplicate."""
        return bool(await self.redis.set(keys.seen(event), 1, nx=True, ex=_SEEN_SECONDS))

    async def mark_greeted(self, space: str) -> bool:
        """Mark a space as greeted. Return False if it already was."""
        return bool(await self.redis.set(keys.greeted(space), 1, nx=True))

    async def clear_greeted(self, space: str) -> None:
        await self.redis.unlink(keys.greeted(space))

    async def count_start(self, platform: str) -> int:
        """Count a connection to the platform. Return the count, which resets after an hour without one."""
        count, _ = (
            await self.redis.pipeline()
            .incr(keys.starts(platform))
            .expire(keys.starts(platform), _STARTS_SECONDS)
            .execute()
        )
        return int(count)

    async def arrive(self, *spaces: str) -> None:
        """Record that Bray is in these spaces, and cancel their scheduled wipes."""
        if spaces:
            await self.redis.pipeline().sadd(keys.MET, *spaces).unlink(*map(keys.leaving, spaces)).execute()

    async def leave(self, space: str, wipe_at: float) -> bool:
        """Schedule the wipe of a space that removed Bray. Return False if it was already scheduled."""
        pipe = self.redis.pipeline().set(keys.leaving(space), wipe_at, nx=True)
        return bool((await pipe.zadd(keys.EVENT_QUEUE, {space: wipe_at}, lt=True).execute())[0])

    async def joined_spaces(self) -> set[str]:
        """Return the spaces that Bray has been in, and has not wiped."""
        greeted = {keys.space_of(key.decode()) async for key in self.redis.scan_iter(keys.greeted("") + "*", 1000)}
        return greeted | await self.met_spaces()

    async def met_spaces(self) -> set[str]:
        """The same without a scan of all keys. It has every space that Bray has been in since it last connected."""
        return {space.decode() for space in await self.redis.smembers(keys.MET)}
