"""The queue of spaces that have a model to train, and each training's progress."""

from typing import NamedTuple

from msgspec import Struct

from core.corpora.catalog import Catalog, Training
from core.store import keys
from core.store.client import Client
from core.store.scheduler import SpaceScheduler
from core.store.store import Store

_STATUS_SECONDS = 3600  # long enough for anyone watching a training to see why it failed


class TrainingStatus(Struct, frozen=True):
    step: str
    done: float = 0  # from 0 to 1
    failed: bool = False


class QueuedTraining(NamedTuple):
    corpus: str
    training: Training
    status: TrainingStatus | None  # None unless it has started and a worker holds the space's lock


class TrainingQueue(SpaceScheduler):
    def __init__(self, store: Store) -> None:
        super().__init__(store, keys.TRAINING_QUEUE)

    def report(self, training_id: str, status: TrainingStatus) -> None:
        self._redis.set(keys.status(training_id), self._store.codec.dump(status), ex=_STATUS_SECONDS)


class TrainingClient(Client):
    async def any_queued(self) -> bool:
        return bool(await self.redis.exists(keys.TRAINING_QUEUE))

    async def queued(self, space: str) -> list[QueuedTraining]:
        """Return the space's trainings that are running or waiting."""
        stored, locked = await self.redis.mget(keys.catalog(space), keys.lock(keys.TRAINING_QUEUE, space))
        catalog = self.codec.load(stored, Catalog) if stored else Catalog()
        return [
            QueuedTraining(catalog.corpora[key].name, training, await self.status(training.id) if locked else None)
            for key, training in catalog.trainings.items()
        ]

    async def status(self, training_id: str) -> TrainingStatus | None:
        stored = await self.redis.get(keys.status(training_id))
        return self.codec.load(stored, TrainingStatus) if stored else None
