"""Staged blobs: written, but not yet in a catalog.

Each appears atomically, and expires within a minute of its writer's exit.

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
_NO_EXPIRY, _GONE = -1, -2  # the TTL command's special results


def put(redis: Any, blob: str, number: int, encoded: bytes, *, last: bool) -> Any:
    """Write a chunk, and return the replies for `check_put`. The last chunk renames the blob to its final key."""
    unfinished, whole = _keys(blob)
    pipe = redis.pipeline().ltrim(unfinished, *((0, number - 1) if number else (1, 0)))  # in case this is a second try
    pipe.rpush(unfinished, encoded).expire(unfinished, LEASE_SECONDS).sadd(keys.STAGED, blob)
    return (pipe.rename(unfinished, whole) if last else pipe).execute()


def check_put(replies: list[Any], number: int) -> None:
    """Raise `Missing` if earlier chunks are gone, as they may be after Redis was killed."""
    if replies[1] != number + 1:
        raise Missing


def drop(redis: Any, blobs: Iterable[str]) -> Any:
    """Delete the given blobs, except any that a catalog has committed."""
    pipe = redis.pipeline(transaction=False)  # a full Redis refuses any transaction
    for blob in blobs:
        _expire(pipe, blob, 0).srem(keys.STAGED, blob)
    return pipe.execute()


def sweep(redis: Any) -> None:
    """Stop tracking blobs that were committed or have expired.

    An expired blob may hold text that was later erased, so it also triggers a rewrite of the append-only file.
    """
    for blob in map(bytes.decode, redis.smembers(keys.STAGED)):
        unfinished, whole = (redis.ttl(key) for key in _keys(blob))  # in this order, so that a rename is not missed
        if whole == _NO_EXPIRY:
            redis.srem(keys.STAGED, blob)
        elif unfinished == whole == _GONE and redis.sismember(keys.STAGED, blob):
            request_aof_rewrite(redis.pipeline()).srem(keys.STAGED, blob).execute()


class Leases:
    """Renews the expiry of this process's staged blobs. `redis` is a synchronous client."""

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
    """Set a blob's expiry, unless a catalog has committed it. `xx` makes that check atomic."""
    for key in _keys(blob):
        pipe.expire(key, seconds, xx=True)
    return pipe


def _keys(blob: str) -> tuple[str, str]:
    return keys.blob(f"{blob}.unfinished"), keys.blob(blob)
