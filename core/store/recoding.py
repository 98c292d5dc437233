"""Rewrites every value that the codec wrote, in place, to add an encryption key or change it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from core.store import keys, state

_ENCODED = keys.ENCODED | {kind.name for kind in state.KINDS}
Convert = Callable[[bytes], bytes]


def recode_all(redis: Any, convert: Convert) -> None:
    """Replace each encoded value atomically, keeping its expiry. `convert` may be given its own output again."""
    for key in redis.scan_iter(keys.EVERYTHING, count=1000):
        if keys.kind(key.decode()) not in _ENCODED:
            continue
        if redis.type(key) != b"list":
            redis.transaction(partial(_recode_key, convert, key), key)
            continue
        for place in reversed(range(redis.llen(key))):  # from the end, as queues shrink from the front
            redis.transaction(partial(_recode_item, convert, key, place), key)


def _recode_key(convert: Convert, key: bytes, pipe: Any) -> None:
    match pipe.type(key):
        case b"string" if value := pipe.get(key):
            pipe.multi()
            pipe.set(key, convert(value), keepttl=True, xx=True)
        case b"hash" if values := pipe.hgetall(key):
            pipe.multi()
            pipe.hset(key, mapping={name: convert(value) for name, value in values.items()})
        case b"zset" if scores := dict(pipe.zrange(key, 0, -1, withscores=True)):
            converted = {convert(value): score for value, score in scores.items()}
            pipe.multi()
            pipe.zadd(key, converted)  # first, since a set that is emptied loses its expiry
            if replaced := scores.keys() - converted.keys():
                pipe.zrem(key, *replaced)


def _recode_item(convert: Convert, key: bytes, place: int, pipe: Any) -> None:
    if value := pipe.lindex(key, place):
        pipe.multi()
        pipe.lset(key, place, convert(value))
