"""The records that `state` keeps for a while, each with what an erasure leaves of it."""

from typing import Self

from msgspec import Struct, field
from msgspec.structs import replace

from core.corpora.members import Member
from core.style import Style


class RerollOrigin(Struct, frozen=True, array_like=True):
    """Only `members` is used. The other fields keep its position in what earlier releases stored."""

    space: str = ""
    channels: tuple[str, ...] = ()
    voice: str | None = None
    censor: tuple[bool, tuple[str, ...]] = (False, ())
    members: tuple[Member, ...] = ()  # the one who is imitated, if any


class RerollRequest(Struct, frozen=True, omit_defaults=True):
    """The part of a `!speak` that is repeated. It never holds a conversation's history."""

    origin: RerollOrigin = field(name="place")
    text: str = ""
    voice: str | None = None
    engine: str | None = None
    style: Style = Style()
    count: int = 1


class Reroll(Struct):
    """What an "again" button asks for."""

    job: RerollRequest
    asked_by: str | None = None  # a name, if the job has a member's words
    user: str | None = None  # and their id

    def erased(self, member: str | None) -> Self:
        """Without the member's words, so that the button only asks for a new line in the same voice."""
        return type(self)(replace(self.job, text="")) if self.job.text and member in (None, self.user) else self


class AuditEntry(Struct, frozen=True, omit_defaults=True):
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

    def erased(self, member: str | None) -> Self:
        """Without the member's words. Who asked for what, and admins' commands, stay on record."""
        return replace(self, words="") if not self.admin and member in (None, self.user) else self
