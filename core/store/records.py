"""Small things that are kept for a while."""

from msgspec import Struct

from core.jobs.speaking import Speak

WAITING = "Waiting for a worker"


class Ticket(Struct):
    """A change that somebody is waiting for."""

    id: str
    label: str
    began: float
    step: str = WAITING


class Reroll(Struct):
    """What an "again" button asks for."""

    job: Speak
    asked_by: str | None = None  # a name, if the job has a member's words
    user: str | None = None  # and their id


class Entry(Struct, frozen=True, omit_defaults=True):
    """A row of `!audit`."""

    time: float
    user: str
    name: str
    channel: str
    command: str
    words: str = ""
    voice: str | None = None
    admin: bool = False  # the command is an admin's or a trainer's
    ok: bool = True


class Vitals(Struct):
    """A worker's account of itself."""

    queue: str
    worker: str
    cached: int  # bytes
    hits: int
    misses: int
