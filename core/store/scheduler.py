"""Schedules background work by space: the longest-waiting space goes next, locked to one worker."""

import contextlib
import threading
import time
from collections.abc import Iterator

from redis import RedisError
from redis.exceptions import LockError
from redis.lock import Lock

from core.store import keys
from core.store.jobs import HEARTBEAT_SECONDS
from core.store.store import Store


class SpaceScheduler:
    def __init__(self, store: Store, key: str) -> None:
        """`key` names a sorted set of spaces, scored by when each is due."""
        self._store, self._redis, self._key = store, store.redis, key
        self._lock: Lock | None = None

    def waiting(self) -> list[str]:
        """Return the spaces that are due and not locked, the longest-waiting first."""
        spaces = [space.decode() for space in self._redis.zrangebyscore(self._key, "-inf", time.time(), 0, 100)]
        holders = self._redis.mget([keys.lock(self._key, space) for space in spaces]) if spaces else []
        return [space for space, holder in zip(spaces, holders, strict=True) if not holder]

    @contextlib.contextmanager
    def lock(self, wanted: str = "") -> Iterator[str | None]:
        """Lock the space that is `wanted`, or else the next that is due, and yield it. None if there is none free."""
        for space in [wanted] if wanted else self.waiting():
            # Not thread-local, since another thread renews it. It expires if this worker dies.
            lock = Lock(self._redis, keys.lock(self._key, space), HEARTBEAT_SECONDS, blocking=False, thread_local=False)
            if lock.acquire():
                break
        else:
            yield None
            return
        self._lock, released = lock, threading.Event()
        threading.Thread(target=_renew, args=(lock, released), daemon=True).start()
        try:
            self.postpone(space)  # first, so that a space whose work kills the worker blocks no other
            yield space
        finally:
            released.set()
            with contextlib.suppress(LockError):  # the lock expired while Redis was unreachable
                lock.release()

    def postpone(self, space: str, seconds: float = 0) -> None:
        """Move a space to the back of the queue, to be due in `seconds`."""
        self._redis.zadd(self._key, {space: time.time() + seconds}, xx=True)

    def holds_lock(self) -> bool:
        return bool(self._lock and self._lock.owned())


def _renew(lock: Lock, released: threading.Event) -> None:
    while not released.wait(1):
        with contextlib.suppress(RedisError):
            lock.reacquire()
