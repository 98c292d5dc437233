"""What a handler is given: the process's `Runtime`, and the job's own `Context`."""

from dataclasses import dataclass

from core.corpora.catalog import SHARED, VERSION, Catalog
from core.corpora.voices import CatalogVoices, VoiceResolver
from core.engines.api import Engine, load_engine
from core.jobs import Origin
from core.jobs.envelopes import AnyResult, JobEnvelope, ResultEnvelope
from core.limits import MB
from core.store.store import Store
from core.worker_setup import WorkerSetup
from worker.runtime.cache import Cache
from worker.runtime.errors import RebuildNeeded

_NO_VOICES = CatalogVoices(Catalog())


class Runtime:
    """What a worker process keeps between jobs."""

    def __init__(self, setup: WorkerSetup) -> None:
        self.setup = setup
        self.store = Store(setup.redis_url, setup.key)
        self.cache = Cache(setup.cache_mb * MB)
        self._engines: dict[str, Engine | None] = {}

    def engine(self, name: str) -> Engine | None:
        """Load an engine at its first use. It stays outside the cache, since it holds nothing of any corpus."""
        if name not in self._engines:
            self._engines[name] = self.cache.build(lambda: load_engine(name, self.setup.device, self.setup.model))
        return self._engines[name]

    def resolver(self, origin: Origin) -> VoiceResolver:
        own, shared = self.store.revisions(origin.space, SHARED)
        starters = _NO_VOICES if origin.space == SHARED else self._catalog_voices(SHARED, shared)
        return VoiceResolver(
            self._catalog_voices(origin.space, own), starters, origin.channels, origin.voice, origin.members
        )

    def _catalog_voices(self, space: str, revision: bytes | None) -> CatalogVoices:
        if revision is None:
            return _NO_VOICES
        voices = self.cache.get((space, revision), lambda: CatalogVoices(self.store.catalog(space), space == SHARED))
        if voices.corpora and voices.catalog.version < VERSION:  # the repair job upgrades the whole space
            raise RebuildNeeded(space, space)
        return voices


@dataclass(frozen=True)
class Context:
    runtime: Runtime
    envelope: JobEnvelope

    def send(self, result: AnyResult) -> None:
        self.runtime.store.send_result(self.envelope.inbox, ResultEnvelope(self.envelope.id, result))
