"""Spaces take turns at work that goes on in the background, and no two workers have the same space at once."""

import contextlib
import secrets
import threading
import time
from collections.abc import Iterator

from redis import RedisError

from core.store import keys
from core.store.store import HEARTBEAT_SECONDS, Store

_IF_MINE = "if redis.call('get', KEYS[1]) == ARGV[1] then return redis.call('expire', KEYS[1], ARGV[2]) end"


class SpaceScheduler:
    """`key` is a sorted set of spaces, by when each is due."""

    def __init__(self, store: Store, key: str) -> None:
        self._store, self._redis, self._key = store, store.redis, key
        self._token = secrets.token_hex(8)

    def waiting(self) -> list[str]:
        """The spaces that are due and that no worker has, the one that has waited longest first."""
        spaces = [space.decode() for space in self._redis.zrangebyscore(self._key, "-inf", time.time(), 0, 100)]
        holders = self._redis.mget([keys.lock(self._key, space) for space in spaces]) if spaces else []
        return [space for space, holder in zip(spaces, holders, strict=True) if not holder]

    @contextlib.contextmanager
    def lock(self, wanted: str = "") -> Iterator[str | None]:
        """Yield the space that is `wanted`, or else next, if it is free. It goes to the back."""
        free = (
            space
            for space in ([wanted] if wanted else self.waiting())
            if self._redis.set(keys.lock(self._key, space), self._token, nx=True, ex=HEARTBEAT_SECONDS)
        )
        if not (space := next(free, None)):
            yield None
            return
        over = threading.Event()
        threading.Thread(target=self._keep, args=(space, over), daemon=True).start()
        try:
            self.send_back(space)  # already now, in case this turn kills us
            yield space
        finally:
            over.set()
            self._redis.eval(_IF_MINE, 1, keys.lock(self._key, space), self._token, 0)

    def send_back(self, space: str, seconds: float = 0) -> None:
        self._redis.zadd(self._key, {space: time.time() + seconds}, xx=True)

    def holds(self, space: str) -> bool:
        return bool(self._redis.get(keys.lock(self._key, space)) == self._token.encode())

    def _keep(self, space: str, over: threading.Event) -> None:
        while not over.wait(1):
            with contextlib.suppress(RedisError):
                self._redis.eval(_IF_MINE, 1, keys.lock(self._key, space), self._token, HEARTBEAT_SECONDS)
