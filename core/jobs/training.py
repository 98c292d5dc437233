"""Running and cancelling the training of a model."""

from core.engines.specs import ENGINES
from core.jobs import Done, Job


class CancelTraining(Job[Done], tag="CancelLesson"):
    id: str


class RunTraining(Job[Done], tag="Study"):
    """Work for a while on the oldest training of the space that has waited longest."""

    engine: str

    @property
    def queue(self) -> str:
        return ENGINES[self.engine].train_queue or self.default_queue
