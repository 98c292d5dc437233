"""The short-lived record types in `state.KINDS`. Each has an `erased` method that removes a member's words."""

from typing import Self

from msgspec import Struct, field
from msgspec.structs import replace

from core.corpora.members import Member
from core.lines import Line
from core.style import Style


class RerollOrigin(Struct, frozen=True, array_like=True):
    """A reroll's stored origin. Only `members` is used; the other fields keep its position in the stored array."""

    space: str = ""
    channels: tuple[str, ...] = ()
    voice: str | None = None
    censor: tuple[bool, tuple[str, ...]] = (False, ())
    members: tuple[Member, ...] = ()  # the imitated member, if any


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
        """Return a copy without the member's words, so that the button only asks for a new line in the same voice."""
        return type(self)(replace(self.job, text="")) if self.job.text and member in (None, self.user) else self


class Scene(Struct, frozen=True):
    """What `!scene --more` needs to go on."""

    paths: tuple[str, ...]  # of the voices, beginning with the one who speaks next
    names: tuple[str, ...]
    subject: str = ""
    engine: str | None = None
    members: tuple[Member, ...] = ()  # those who are imitated


class Talk(Struct, frozen=True):
    voice: str  # a path
    until: float


class Conversation(Struct, frozen=True, omit_defaults=True):
    """What Bray remembers in one channel or thread."""

    lines: tuple[Line, ...] = ()  # the latest last; a member's has no speaker
    members: dict[str, str] = {}  # everybody who took part, with the path of the voice that last answered them, or ""
    talks: dict[str, Talk] = {}  # by member
    scene: Scene | None = None

    def cleared(self) -> Self:
        return type(self)(talks=self.talks)

    def erased(self, member: str | None) -> Self:
        """Return a copy with no lines if the member took part: any later line may repeat their words."""
        return self.cleared() if member is None or member in self.members else self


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
        """Return a copy without the member's words. Who ran which command, and admins' commands, stay on record."""
        return replace(self, words="") if not self.admin and member in (None, self.user) else self
