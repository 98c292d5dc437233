"""Applying a space's events."""

from typing import ClassVar

from core.jobs import BUILD, Done, Job


class ApplyEvents(Job[Done], tag="Tend"):
    """Carry out a space's events, and whatever else is due in it. With no space, those of any that wait."""

    default_queue: ClassVar[str] = BUILD
