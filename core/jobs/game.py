"""`!game`."""

from core.jobs import Job, Result
from core.question import Question


class Dealt(Result):
    question: Question
    checksum: int | None  # of its line, if that is real
    freed: list[int]  # checksums that no longer count as used, since the corpus had no other lines left


class Deal(Job[Dealt]):
    """Make a round's question."""

    real_or_not: bool  # otherwise, who said it
    voice: str | None = None
    seed: int | None = None
    used: tuple[int, ...] = ()  # checksums of the lines to avoid, the latest last
