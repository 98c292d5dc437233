"""Jobs that check on a worker."""

from typing import ClassVar

from core.jobs import RNN_SPEAK, Done, Job, Result


class Device(Result):
    name: str


class FindDevice(Job[Device]):
    default_queue: ClassVar[str] = RNN_SPEAK


class Ping(Job[Done]):
    """The empty task."""
