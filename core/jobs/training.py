"""Running and cancelling the training of a model."""

from core.engines.specs import ENGINES
from core.jobs import Done, Job


class CancelTraining(Job[Done], tag="CancelLesson"):
    id: str


class RunTraining(Job[Done], tag="Study"):
    """Run one time slice of the oldest training in the space that has waited longest."""

    engine: str

    @property
    def queue(self) -> str:
        return ENGINES[self.engine].train_queue or self.default_queue
