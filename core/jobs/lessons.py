"""The training of RNNs."""

from typing import ClassVar

from msgspec import Struct

from core.jobs import RNN_SPEAK, RNN_TRAIN, Done, Job, Result


class Status(Struct, frozen=True):
    """How a lesson is going."""

    step: str
    done: float = 0
    failed: bool = False


class Lessons(Result):
    lessons: list[tuple[str, str, float, Status | None]]  # id, corpus, when it began, and status if under way


class Device(Result):
    name: str


class ListLessons(Job[Lessons]):
    pass


class CancelLesson(Job[Done], tag="CancelLesson"):
    id: str


class Study(Job[Done], tag="Study"):
    """Take a turn at the lesson of whichever space has waited longest."""

    lane: ClassVar[str] = RNN_TRAIN


class FindDevice(Job[Device]):
    lane: ClassVar[str] = RNN_SPEAK


Jobs = ListLessons | CancelLesson | Study | FindDevice
Results = Lessons | Device
