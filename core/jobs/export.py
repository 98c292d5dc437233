"""`!privacy export`."""

from typing import ClassVar

from core.jobs import BUILD, Job, Result


class Exported(Result):
    lines: int
    name: str
    data: bytes


class Export(Job[Exported]):
    default_queue: ClassVar[str] = BUILD
    member: str
