"""`!export`."""

from typing import ClassVar

from core.jobs import BUILD, Job, Result


class Written(Result):
    name: str  # the voice's
    lines: int
    data: bytes


class WriteVoiceFile(Job[Written]):
    default_queue: ClassVar[str] = BUILD
    voice: str
