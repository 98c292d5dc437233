"""Jobs that check on a worker."""

from core.engines.specs import ENGINES
from core.jobs import Done, Job, Result


class Device(Result):
    name: str | None  # None if the engine is turned off
    model: str = ""  # which pretrained model it runs, and how fast


class FindDevice(Job[Device]):
    """Ask an engine's worker what it computes on."""

    engine: str

    @property
    def queue(self) -> str:
        return ENGINES[self.engine].queue


class Ping(Job[Done]):
    """A no-op job."""
