"""Opens a store: refuses one that this Bray cannot read, and brings any other up to its format and key."""

from typing import Any

from core.store import keys
from core.store.codec import FORMAT, Codec, Damaged, check_format, is_encrypted
from core.store.room import make_room
from core.store.scrubbing import ask_for_scrub

_BEGUN, _DONE = b"begun", b"done"


def check_store(redis: Any, codec: Codec) -> None:
    """Changes nothing."""
    found, seal = redis.mget(keys.FORMAT, keys.SEAL)
    check_format(int(found or 0))
    if seal:
        codec.decode(seal)


def open_store(redis: Any, codec: Codec) -> None:
    """If it is stopped half way, the next start goes on."""
    check_store(redis, codec)
    make_room(redis, codec)
    if int(redis.get(keys.FORMAT) or 0) < FORMAT:  # format 2 only adds to format 1, but an older Bray would drop that
        redis.set(keys.FORMAT, FORMAT)
    if not codec.key:
        return
    if not redis.exists(keys.SEAL):  # a Redis that cannot write just now must not keep Bray from starting
        redis.set(keys.SEAL, codec.encode(_BEGUN), nx=True)
    if codec.decode(redis.get(keys.SEAL)) != _DONE:
        for key in redis.scan_iter(keys.EVERYTHING, count=1000):
            if keys.kind(key.decode()) in keys.ENCODED:
                _encrypt(redis, codec, key)
        ask_for_scrub(redis.pipeline()).set(keys.SEAL, codec.encode(_DONE)).execute()


def _encrypt(redis: Any, codec: Codec, key: bytes) -> None:
    def sealed(value: bytes) -> bytes:
        try:
            return value if is_encrypted(value) else codec.recode(value)
        except Damaged:
            return value

    def attempt(pipe: Any) -> None:
        kind = pipe.type(key)
        pipe.multi()
        if kind == b"string" and (value := redis.get(key)):
            pipe.set(key, sealed(value), keepttl=True, xx=True)
        elif kind == b"hash":
            for name, value in redis.hgetall(key).items():
                pipe.hset(key, name, sealed(value))
        elif kind == b"zset":
            for value, score in redis.zrange(key, 0, -1, withscores=True):
                pipe.zrem(key, value).zadd(key, {sealed(value): score})

    def attempt_item(pipe: Any) -> None:
        value = pipe.lindex(key, place)
        pipe.multi()
        if value:
            pipe.lset(key, place, sealed(value))

    if redis.type(key) != b"list":
        redis.transaction(attempt, key)
        return
    for place in reversed(range(redis.llen(key))):  # noqa: B007 (from the end, as queues shrink from the front)
        redis.transaction(attempt_item, key)
