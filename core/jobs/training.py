"""The training of RNNs."""

from typing import ClassVar

from msgspec import Struct

from core.jobs import RNN_TRAIN, Done, Job, Result


class TrainingStatus(Struct, frozen=True):
    """How a lesson is going."""

    step: str
    done: float = 0
    failed: bool = False


class Trainings(Result):
    trainings: list[tuple[str, str, float, TrainingStatus | None]]  # id, corpus, when it began, and status if under way


class ListTrainings(Job[Trainings]):
    pass


class CancelTraining(Job[Done], tag="CancelLesson"):
    id: str


class RunTraining(Job[Done], tag="Study"):
    """Take a turn at the lesson of whichever space has waited longest."""

    default_queue: ClassVar[str] = RNN_TRAIN
