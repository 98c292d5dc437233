"""Rebuilding a model that is damaged or out of date."""

from typing import ClassVar

from core.jobs import BUILD, Done, Job


class Repair(Job[Done]):
    default_queue: ClassVar[str] = BUILD
    model: str  # a blob
