"""The table of a space's records, beside its corpora and settings. Encryption, wipes, backups and erasures all walk it.

So a new kind of record needs only a row in `KINDS`, and cannot be added without saying how it is erased.
"""

import asyncio
import hashlib
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any, cast
from weakref import WeakValueDictionary

import msgspec
from msgspec import Struct

from core.store import keys
from core.store.client import Client
from core.store.codec import Codec
from core.store.play_records import Avatar, Deck, Posted, Rounds, Said, Scores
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
ROUNDS = Kind("rounds", Rounds, DAY, backed_up=False, erase=Rounds.erased)
DECKS = Kind("deck", Deck, 90 * DAY, backed_up=True, erase=Deck.erased)
SCORES = Kind("scores", Scores, 32 * DAY, backed_up=True, erase=Scores.erased)
LAST_LINES = Kind("last", Said, 7 * DAY, backed_up=False, erase=Said.erased)
LINES_OF_THE_DAY = Kind("today", Said, DAY, backed_up=True, erase=Said.erased)
DAILY_POSTS = Kind("daily", Posted, 2 * DAY, backed_up=True, erase=Posted.erased)
AVATARS = Kind("avatar", Avatar, 36_500 * DAY, backed_up=True, erase=Avatar.erased)
KINDS: tuple[Kind[Any], ...] = (
    *(AUDIT, REROLLS, CONVERSATIONS),
    *(ROUNDS, DECKS, SCORES, LAST_LINES, LINES_OF_THE_DAY, DAILY_POSTS, AVATARS),
)


class Row(Struct, array_like=True):
    """A record as a backup holds it."""

    token: str  # empty in a log
    time: float  # when it was written
    record: Any


class StateClient(Client):
    def __init__(self, redis: Any, codec: Codec) -> None:
        super().__init__(redis, codec)
        self._updating: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def put[T](self, kind: Kind[T], space: str, record: T) -> str:
        """Store a record, and return its token. Equal records share one, so a busy channel stores few."""
        token = hashlib.blake2b(msgspec.json.encode(record), digest_size=12, key=self.codec.key or b"").hexdigest()
        await self.set(kind, space, token, record)
        return token

    async def set[T](self, kind: Kind[T], space: str, token: str, record: T, seconds: int | None = None) -> None:
        """Store a record under a token. `seconds` keeps it for less time than its kind is kept."""
        await self.redis.set(keys.state(kind.name, space, token), self.codec.dump(record), ex=seconds or kind.seconds)

    async def delete(self, kind: Kind[Any], space: str, token: str) -> None:
        await self.redis.unlink(keys.state(kind.name, space, token))

    async def get[T](self, kind: Kind[T], space: str, token: str) -> T | None:
        stored = await self.redis.get(keys.state(kind.name, space, token))
        return self.codec.load(stored, kind.record) if stored else None

    async def update[T](self, kind: Kind[T], space: str, token: str, change: Callable[[T | None], T]) -> T | None:
        """Change or make a record, start its time again, and return it as it was. Of two changes at once, both land."""
        key = keys.state(kind.name, space, token)

        async def attempt(pipe: Any) -> T | None:
            stored = await pipe.get(key)
            old: T | None = self.codec.load_or_none(stored, kind.record) if stored else None
            changed = change(old)
            pipe.multi()
            pipe.set(key, self.codec.dump(changed), ex=kind.seconds)
            return old

        # This process's changes take turns. Fifty at once would otherwise be retried some thousand times.
        async with self._updating.setdefault(key, asyncio.Lock()):
            return cast(T | None, await self.redis.transaction(attempt, key, value_from_callable=True))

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


def missing_rows(kind: Kind[Any], saved: list[Row], present: list[Row], erased: Collection[str | None]) -> list[Row]:
    """Return the backup's rows that a restore should add. `erased` has the `member` of each `erase` to repeat."""
    known, oldest = {row.token or row.time for row in present}, time.time() - kind.seconds
    rows = [row for row in saved if row.time > oldest and (row.token or row.time) not in known]
    records = [msgspec.convert(row.record, kind.record, str_keys=True) for row in rows]
    for member in erased:
        records = [record and kind.erase(record, member) for record in records]
    return [Row(row.token, row.time, record) for row, record in zip(rows, records, strict=True) if record]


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
