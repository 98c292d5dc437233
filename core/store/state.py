"""The table of a space's short-lived records. Encryption, wipes, backups and erasures all walk it.

So a new kind of record needs only a row in `KINDS`, and cannot be added without saying how it is erased.
"""

import hashlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Struct

from core.store import keys
from core.store.client import Client
from core.store.codec import Codec
from core.store.records import AuditEntry, Conversation, Reroll

DAY = 24 * 3600


@dataclass(frozen=True)
class Kind[T]:
    name: str  # in its Redis keys
    record: type[T]
    seconds: int  # how long a record is kept
    backed_up: bool
    # Returns the record without one member's words (everybody's, for None), or None to delete it.
    erase: Callable[[T, str | None], T | None]
    log_length: int = 0  # if set, the records are a log, in one sorted set by time; otherwise each has its own key


AUDIT = Kind("audit", AuditEntry, 30 * DAY, backed_up=True, erase=AuditEntry.erased, log_length=2000)
REROLLS = Kind("again", Reroll, 7 * DAY, backed_up=False, erase=Reroll.erased)
CONVERSATIONS = Kind("conversation", Conversation, 30 * 60, backed_up=False, erase=Conversation.erased)
KINDS: tuple[Kind[Any], ...] = (AUDIT, REROLLS, CONVERSATIONS)


class Row(Struct, array_like=True):
    """A record as a backup holds it."""

    token: str  # empty in a log
    time: float  # when it was written
    record: Any


class StateClient(Client):
    async def put[T](self, kind: Kind[T], space: str, record: T) -> str:
        """Store a record, and return its token. Equal records share one, so a busy channel stores few."""
        token = hashlib.blake2b(msgspec.json.encode(record), digest_size=12, key=self.codec.key or b"").hexdigest()
        await self.redis.set(keys.state(kind.name, space, token), self.codec.dump(record), ex=kind.seconds)
        return token

    async def get[T](self, kind: Kind[T], space: str, token: str) -> T | None:
        stored = await self.redis.get(keys.state(kind.name, space, token))
        return self.codec.load(stored, kind.record) if stored else None

    async def update[T](self, kind: Kind[T], space: str, token: str, change: Callable[[T | None], T]) -> None:
        """Change or make a record, and start its time again. Of two changes at once, both land."""
        key = keys.state(kind.name, space, token)

        async def attempt(pipe: Any) -> None:
            stored = await pipe.get(key)
            changed = change(self.codec.load_or_none(stored, kind.record) if stored else None)
            pipe.multi()
            pipe.set(key, self.codec.dump(changed), ex=kind.seconds)

        await self.redis.transaction(attempt, key)

    async def append[T](self, kind: Kind[T], space: str, record: T, when: float) -> None:
        """Add a record to a log, and drop those that are too old or too many."""
        key = keys.state(kind.name, space)
        pipe = self.redis.pipeline(transaction=False).zadd(key, {self.codec.dump(record): when})
        pipe.zremrangebyrank(key, 0, -kind.log_length - 1).zremrangebyscore(key, 0, when - kind.seconds)
        await pipe.expire(key, kind.seconds).execute()

    async def log[T](self, kind: Kind[T], space: str) -> list[T]:
        """Return a log's records, the newest first."""
        stored = await self.redis.zrevrangebyscore(keys.state(kind.name, space), "inf", time.time() - kind.seconds)
        return [self.codec.load(one, kind.record) for one in stored]


def keys_of(redis: Any, kind: Kind[Any], space: str) -> list[str]:
    if kind.log_length:
        return [keys.state(kind.name, space)]
    prefix = keys.state(kind.name, space, "")
    found = map(bytes.decode, redis.scan_iter(f"{prefix}*", count=1000))
    return [key for key in found if ":" not in key.removeprefix(prefix)]  # not those of a space with a longer name


def erase(redis: Any, codec: Codec, space: str, member: str | None = None) -> None:
    """Drop one member's words, or everybody's, from every record: they may quote what is being forgotten."""
    pipe = redis.pipeline()
    for kind in KINDS:
        for key, stored, when in _stored(redis, kind, space):
            record = codec.load_or_none(stored, kind.record)
            left = record and kind.erase(record, member)
            if left and left == record:
                continue
            if kind.log_length:
                pipe.zrem(key, stored)
                if left:
                    pipe.zadd(key, {codec.dump(left): when}).expire(key, kind.seconds, nx=True)
            elif left:
                pipe.set(key, codec.dump(left), keepttl=True, xx=True)
            else:
                pipe.unlink(key)
    pipe.execute()


def read_rows(redis: Any, codec: Codec, kind: Kind[Any], space: str) -> list[Row]:
    """Return a kind's records as rows for a backup. A damaged record is None."""
    return [
        Row("" if kind.log_length else key.rpartition(":")[2], when, codec.load_or_none(stored, kind.record))
        for key, stored, when in _stored(redis, kind, space)
    ]


def missing_rows(kind: Kind[Any], saved: list[Row], present: list[Row], erased: bool) -> list[Row]:
    """Return the backup's rows that a restore should add. Members' words are dropped if anything was `erased` since."""
    known, oldest = {row.token or row.time for row in present}, time.time() - kind.seconds
    rows = [row for row in saved if row.time > oldest and (row.token or row.time) not in known]
    records = (msgspec.convert(row.record, kind.record) for row in rows)
    left = (kind.erase(record, None) if erased else record for record in records)
    return [Row(row.token, row.time, record) for row, record in zip(rows, left, strict=True) if record]


def write_rows(pipe: Any, codec: Codec, kind: Kind[Any], space: str, rows: list[Row]) -> None:
    """Write a backup's rows, each with its original expiry."""
    for row in rows:
        expiry = int(row.time) + kind.seconds
        if kind.log_length:
            key = keys.state(kind.name, space)
            pipe.zadd(key, {codec.dump(row.record): row.time}).expireat(key, expiry, nx=True).expireat(
                key, expiry, gt=True
            )
        else:
            pipe.set(keys.state(kind.name, space, row.token), codec.dump(row.record), exat=expiry)


def _stored(redis: Any, kind: Kind[Any], space: str) -> Iterator[tuple[str, bytes, float]]:
    """Yield each record's key, its encoded value, and when it was written."""
    for key in keys_of(redis, kind, space):
        if kind.log_length:
            yield from ((key, stored, when) for stored, when in redis.zrange(key, 0, -1, withscores=True))
        else:
            stored, expiry = redis.pipeline(transaction=False).get(key).expiretime(key).execute()
            if stored:
                yield key, stored, expiry - kind.seconds
