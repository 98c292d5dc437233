"""Whose turn it is to train an RNN, and how each lesson is going."""

from core.jobs.training import TrainingStatus
from core.store import keys
from core.store.scheduler import SpaceScheduler
from core.store.store import Store

_FAILURE_SECONDS = 3600


class TrainingQueue(SpaceScheduler):
    def __init__(self, store: Store) -> None:
        super().__init__(store, keys.TRAINING_QUEUE)

    def report(self, training_id: str, status: TrainingStatus) -> None:
        self._redis.set(keys.status(training_id), self._store.codec.dump(status), ex=_FAILURE_SECONDS)

    def status(self, space: str, training_id: str) -> TrainingStatus | None:
        """None unless a worker is at the space's lessons now."""
        holder, stored = self._redis.mget(keys.lock(self._key, space), keys.status(training_id))
        return self._store.codec.load(stored, TrainingStatus) if holder and stored else None
