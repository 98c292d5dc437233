"""Tells how far a request has come, from Redis's notices of the keys that change."""

import contextlib
import time

from redis import RedisError

from benchmarks.faults.rig import PATIENCE
from core.store import keys

_NOTICES, _CUT = "__keyspace@0__:", "bray:cut"


class Signs:
    """A sign is a kind of key and what was done to it, such as "catalog set". A queue's kind is its name."""

    def __init__(self, redis):
        self._redis, self._listener, self._seen = redis, redis.pubsub(), []

    def __enter__(self):
        self._listener.psubscribe(f"{_NOTICES}*")
        self._listener.get_message(timeout=PATIENCE)
        return self

    def __exit__(self, *_):
        self._listener.close()

    def came(self, signs):
        """In that order, whatever came between."""
        seen = iter(self._seen)
        return all(sign in seen for sign in signs)

    def wait_for(self, signs):
        deadline = time.monotonic() + PATIENCE
        while not self.came(signs):
            assert time.monotonic() < deadline, f"never saw {signs}"
            self._read_notice()
        return time.monotonic()

    def catch_up(self):
        """Hear all that has happened so far, or all that happened before Redis died."""
        with contextlib.suppress(RedisError):
            self._redis.publish(f"{_NOTICES}{_CUT}", "now")
        with contextlib.suppress(RedisError):
            self.wait_for(["cut now"])

    def _read_notice(self):
        if notice := self._listener.get_message(ignore_subscribe_messages=True, timeout=1):
            key = notice["channel"].decode().removeprefix(_NOTICES)
            self._seen.append(f"{keys.kind(key) if key.startswith('bray:') else key} {notice['data'].decode()}")
