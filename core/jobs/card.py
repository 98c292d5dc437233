"""`!card`, and the pictures that stand beside voices."""

from typing import ClassVar

from core.jobs import TOOLS, Job, Result


class Attribution(Result):
    """Whose a line is, and whether they really said it."""

    name: str
    corpus: str
    real: bool


class Picture(Result):
    png: bytes


class Attribute(Job[Attribution]):
    text: str
    path: str = ""  # the voice's, if it is known
    name: str = ""  # otherwise, the name that the line was posted under


class DrawCard(Job[Picture]):
    """Its texts must have passed the gate."""

    default_queue: ClassVar[str] = TOOLS
    text: str
    attribution: Attribution
    avatar: bytes = b""


class MakeAvatar(Job[Picture]):
    default_queue: ClassVar[str] = TOOLS
    upload: str  # a blob
