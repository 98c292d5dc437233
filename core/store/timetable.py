"""Whose turn it is to train an RNN, and how each lesson is going."""

from core.jobs.lessons import Status
from core.store import keys
from core.store.rota import Rota
from core.store.store import Store

_FAILURE_SECONDS = 3600


class Timetable(Rota):
    def __init__(self, store: Store) -> None:
        super().__init__(store, keys.ROTA)

    def report(self, lesson_id: str, status: Status) -> None:
        self._redis.set(keys.status(lesson_id), self._store.codec.dump(status), ex=_FAILURE_SECONDS)

    def status(self, space: str, lesson_id: str) -> Status | None:
        """None unless a worker is at the space's lessons now."""
        holder, stored = self._redis.mget(keys.turn(self._key, space), keys.status(lesson_id))
        return self._store.codec.load(stored, Status) if holder and stored else None
