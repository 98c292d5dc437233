"""The bot's side of what concerns people: their choices, learned channels, events, the audit, and being removed."""

import time
from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from core.corpora.channels import Channel
from core.corpora.events import AnyEvent, Barrier, Deleted, MessagesAdded
from core.corpora.members import Consent
from core.store import keys
from core.store.codec import Codec, Damaged
from core.store.records import AuditEntry

AUDIT_DAYS = 30
FAILING = -1  # in place of a receipt
_AUDIT_ENTRIES = 2000
_GATHERING_SECONDS = 1  # so that a busy channel's messages are learned together


def load_consent(codec: Codec, stored: bytes) -> Consent:
    """One that is damaged counts as a no, until the member chooses again."""
    try:
        return codec.load(stored, Consent)
    except Damaged:
        return Consent(learned=False)


class Registry:
    def __init__(self, redis: Any, codec: Codec) -> None:
        self._redis, self._codec = redis, codec

    async def consents(self, space: str, members: Iterable[str]) -> dict[str, Consent]:
        ids = list(set(members))
        stored = await self._redis.hmget(keys.members(space), ids) if ids else []
        return {id: load_consent(self._codec, one) if one else Consent() for id, one in zip(ids, stored, strict=True)}

    async def choose(
        self, space: str, member: str, change: Callable[[Consent], Consent], event: AnyEvent | None = None
    ) -> None:
        """The event, if any, is recorded in the same step."""

        async def attempt(pipe: Any) -> None:
            consent = change((await self.consents(space, [member]))[member])
            pipe.multi()
            pipe.hset(keys.members(space), member, self._codec.dump(consent))
            if event:
                self._push(pipe, space, event)

        await self._redis.transaction(attempt, keys.members(space))

    async def channel(self, space: str, channel: str) -> Channel | None:
        """As the catalog has it, but for its segments."""
        stored = await self._redis.hget(keys.channels(space), channel)
        return self._codec.load(stored, Channel) if stored else None

    async def channels(self, space: str) -> list[Channel]:
        return [self._codec.load(stored, Channel) for stored in await self._redis.hvals(keys.channels(space))]

    async def record(self, space: str, event: AnyEvent) -> int:
        """Return how many events now wait."""
        pipe = self._redis.pipeline()
        self._push(pipe, space, event)
        return int((await pipe.execute())[0])

    async def mark(self, space: str) -> Barrier:
        await self.record(space, mark := Barrier())
        return mark

    async def backlog(self, space: str) -> int:
        return int(await self._redis.llen(keys.events(space)))

    async def receipt(self, event: AnyEvent) -> int | None:
        """How many lines it removed, once it has been carried out, or FAILING."""
        stored = await self._redis.get(keys.receipt(event.id))
        return None if stored is None else int(stored)

    async def note(self, space: str, entry: AuditEntry) -> None:
        key, seconds = keys.audit(space), AUDIT_DAYS * 24 * 3600
        pipe = self._redis.pipeline(transaction=False).zadd(key, {self._codec.dump(entry): entry.time})
        pipe.zremrangebyrank(key, 0, -_AUDIT_ENTRIES - 1).zremrangebyscore(key, 0, entry.time - seconds)
        await pipe.expire(key, seconds).execute()

    async def audit(self, space: str) -> list[AuditEntry]:
        """The newest first."""
        stored = await self._redis.zrevrangebyscore(keys.audit(space), "inf", time.time() - AUDIT_DAYS * 24 * 3600)
        return [self._codec.load(one, AuditEntry) for one in stored]

    async def arrive(self, *spaces: str) -> None:
        if spaces:
            await self._redis.pipeline().sadd(keys.MET, *spaces).unlink(*map(keys.leaving, spaces)).execute()

    async def leave(self, space: str, wipe_at: float) -> bool:
        """False if that was known already."""
        pipe = self._redis.pipeline().set(keys.leaving(space), wipe_at, nx=True)
        return bool((await pipe.zadd(keys.EVENT_QUEUE, {space: wipe_at}, lt=True).execute())[0])

    async def met(self) -> set[str]:
        """The spaces that Bray has been in, and has not wiped."""
        greeted = {keys.space_of(key.decode()) async for key in self._redis.scan_iter(keys.greeted("") + "*", 1000)}
        return greeted | {space.decode() for space in await self._redis.smembers(keys.MET)}

    def _push(self, pipe: Any, space: str, event: AnyEvent) -> None:
        pipe.rpush(keys.events(space), self._codec.dump(event))
        pipe.zadd(keys.EVENT_QUEUE, {space: time.time() + _GATHERING_SECONDS}, lt=True)
        if not isinstance(event, MessagesAdded | Barrier):
            wordless = replace(event, instead=()) if isinstance(event, Deleted) else event
            pipe.rpush(keys.ledger(space), self._codec.dump(wordless))
