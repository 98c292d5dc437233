"""The job that applies a space's events."""

from typing import ClassVar

from core.jobs import BUILD, Done, Job


class ApplyEvents(Job[Done], tag="Tend"):
    """Apply a space's events and do its other due work. With no space given, take one that is waiting."""

    default_queue: ClassVar[str] = BUILD
