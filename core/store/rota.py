"""Whose turn it is to train an RNN. Spaces take turns, and no two workers have the same space at once."""

import contextlib
import secrets
import threading
import time
from collections.abc import Iterator

from redis import RedisError

from core.jobs.lessons import Status
from core.store import codec, keys
from core.store.store import PULSE_SECONDS, Store

_FAILURE_SECONDS = 3600
_IF_MINE = "if redis.call('get', KEYS[1]) == ARGV[1] then return redis.call('expire', KEYS[1], ARGV[2]) end"


class Rota:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis
        self._token = secrets.token_hex(8)

    def waiting(self) -> list[str]:
        """The spaces that no worker has, the one that has waited longest first."""
        spaces = [space.decode() for space in self._redis.zrange(keys.ROTA, 0, 99)]
        holders = self._redis.mget([keys.turn(space) for space in spaces]) if spaces else []
        return [space for space, holder in zip(spaces, holders, strict=True) if not holder]

    @contextlib.contextmanager
    def turn(self) -> Iterator[str | None]:
        """Yield the space that is next, if any, and send it to the back afterwards."""
        free = (
            space
            for space in self.waiting()
            if self._redis.set(keys.turn(space), self._token, nx=True, ex=PULSE_SECONDS)
        )
        if not (space := next(free, None)):
            yield None
            return
        over = threading.Event()
        threading.Thread(target=self._keep, args=(space, over), daemon=True).start()
        try:
            self._redis.zadd(keys.ROTA, {space: time.time()}, xx=True)  # now too, in case this turn kills us
            yield space
        finally:
            over.set()
            self._redis.zadd(keys.ROTA, {space: time.time()}, xx=True)
            self._redis.eval(_IF_MINE, 1, keys.turn(space), self._token, 0)

    def holds(self, space: str) -> bool:
        return bool(self._redis.get(keys.turn(space)) == self._token.encode())

    def report(self, lesson_id: str, status: Status) -> None:
        self._redis.set(keys.status(lesson_id), codec.dump(status), ex=_FAILURE_SECONDS)

    def status(self, space: str, lesson_id: str) -> Status | None:
        """None unless a worker is at the space's lessons now."""
        holder, stored = self._redis.mget(keys.turn(space), keys.status(lesson_id))
        return codec.load(stored, Status) if holder and stored else None

    def _keep(self, space: str, over: threading.Event) -> None:
        while not over.wait(1):
            with contextlib.suppress(RedisError):
                self._redis.eval(_IF_MINE, 1, keys.turn(space), self._token, PULSE_SECONDS)
