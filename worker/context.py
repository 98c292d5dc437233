"""What a job has to work with."""

from dataclasses import dataclass

from core.corpora.catalog import SHARED, VERSION, Catalog
from core.corpora.voices import Directory, Stage
from core.jobs import Place, Unfit
from core.jobs.orders import Answer, AnyResult, Order
from core.limits import MB
from core.store.store import Store
from core.worker_setup import WorkerSetup
from worker.cache import Cache

_NO_VOICES = Directory(Catalog())


class UnfitModel(Exception):
    def __init__(self, space: str, blob: str) -> None:
        self.result = Unfit(space, blob)


class Workshop:
    """What a worker process keeps between jobs."""

    def __init__(self, setup: WorkerSetup) -> None:
        self.setup = setup
        self.store = Store(setup.redis_url, setup.key)
        self.cache = Cache(setup.cache_mb * MB)

    def stage(self, place: Place) -> Stage:
        own, shared = self.store.revisions(place.space, SHARED)
        starters = _NO_VOICES if place.space == SHARED else self._directory(SHARED, shared)
        return Stage(self._directory(place.space, own), starters, place.channels, place.voice, place.members)

    def _directory(self, space: str, revision: bytes | None) -> Directory:
        if revision is None:
            return _NO_VOICES
        directory = self.cache.get((space, revision), lambda: Directory(self.store.catalog(space), space == SHARED))
        if directory.corpora and directory.catalog.version < VERSION:  # the repair job upgrades the whole space
            raise UnfitModel(space, space)
        return directory


@dataclass(frozen=True)
class Context:
    shop: Workshop
    order: Order

    def send(self, result: AnyResult) -> None:
        self.shop.store.answer(self.order.inbox, Answer(self.order.id, result))
