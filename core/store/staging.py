"""Blobs that no catalog has taken yet. One appears whole or not at all, and outlives its writer by a minute at most.

With an asynchronous client, await the results of `put` and `drop`.
"""

import contextlib
import threading
import time
from collections.abc import Iterable
from typing import Any

from redis import RedisError

from core.store import keys
from core.store.aof import request_aof_rewrite
from core.store.blobs import Missing

LEASE_SECONDS = 60
_RENEWAL_SECONDS = 5
_LASTING, _GONE = -1, -2  # as TTL says it


def put(redis: Any, blob: str, number: int, encoded: bytes, *, last: bool) -> Any:
    """Write a chunk, and give what `check_put` wants. Only the last chunk gives the blob its name."""
    unfinished, whole = _keys(blob)
    pipe = redis.pipeline().ltrim(unfinished, *((0, number - 1) if number else (1, 0)))  # in case this is a second try
    pipe.rpush(unfinished, encoded).expire(unfinished, LEASE_SECONDS).sadd(keys.STAGED, blob)
    return (pipe.rename(unfinished, whole) if last else pipe).execute()


def check_put(replies: list[Any], number: int) -> None:
    """A Redis that was killed may have come back without the chunks before."""
    if replies[1] != number + 1:
        raise Missing


def drop(redis: Any, blobs: Iterable[str]) -> Any:
    """Free those that no catalog took."""
    pipe = redis.pipeline(transaction=False)  # a full Redis refuses any transaction
    for blob in blobs:
        _expire(pipe, blob, 0).srem(keys.STAGED, blob)
    return pipe.execute()


def sweep(redis: Any) -> None:
    """A blob that lapsed may hold text that has been erased since, and must leave the append-only file as well."""
    for blob in map(bytes.decode, redis.smembers(keys.STAGED)):
        unfinished, whole = (redis.ttl(key) for key in _keys(blob))  # in the order in which a blob has them
        if whole == _LASTING:
            redis.srem(keys.STAGED, blob)
        elif unfinished == whole == _GONE and redis.sismember(keys.STAGED, blob):
            request_aof_rewrite(redis.pipeline()).srem(keys.STAGED, blob).execute()


class Leases:
    """Keeps this process's staged blobs from lapsing. `redis` is a synchronous client."""

    def __init__(self, redis: Any) -> None:
        self._redis, self._lock, self._renewing = redis, threading.Lock(), False
        self._held: set[str] = set()

    def hold(self, blob: str) -> None:
        with self._lock:
            self._held.add(blob)
            if not self._renewing:
                threading.Thread(target=self._renew, daemon=True).start()
                self._renewing = True

    def release(self, blobs: Iterable[str]) -> list[str]:
        with self._lock:
            self._held.difference_update(blobs := list(blobs))
        return blobs

    def _renew(self) -> None:
        while True:
            time.sleep(_RENEWAL_SECONDS)
            pipe = self._redis.pipeline(transaction=False)
            with self._lock:
                if not self._held:
                    self._renewing = False
                    return
                for blob in self._held:
                    _expire(pipe, blob, LEASE_SECONDS)
            with contextlib.suppress(RedisError):
                pipe.execute()


def _expire(pipe: Any, blob: str, seconds: int) -> Any:
    """Not if a catalog has taken it, even this instant."""
    for key in _keys(blob):
        pipe.expire(key, seconds, xx=True)
    return pipe


def _keys(blob: str) -> tuple[str, str]:
    return keys.blob(f"{blob}.unfinished"), keys.blob(blob)
