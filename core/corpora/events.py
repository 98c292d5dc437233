"""Events that add or remove real people's lines. They are queued in the store, and a worker applies them in order."""

import secrets
from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from msgspec import Struct, field

from core.corpora.channels import ChannelInfo
from core.corpora.members import LEARNED, Consent, by_handle, member_of
from core.lines import Line
from core.readers.formats.chats.senders import names_meant
from core.readers.local_times import earliest_time, within
from core.text.names import name_key


class Event(Struct, tag=True, omit_defaults=True, kw_only=True):
    id: str = field(default_factory=lambda: secrets.token_hex(6))


class MessagesAdded(Event, tag="Heard"):
    """New messages, or a page of history. With neither, the event only updates the channel's info."""

    info: ChannelInfo = field(name="room")
    lines: tuple[Line, ...] = ()
    after: str | None = None  # the bookmark that this page follows, so that no page counts twice
    bookmark: str | None = None


class Barrier(Event, tag="Mark"):
    """A no-op event. Its receipt shows that all earlier events are applied."""


class Scope(NamedTuple):
    """The channel and time range that a `Removal` can affect."""

    channel: str | None = None
    since: float = -inf
    until: float = inf

    def reaches(self, channel: str, first: float, last: float) -> bool:
        return self.channel in (None, channel) and self.since <= last and first <= self.until


class Removal(Event):
    """An event that removes lines from chat corpora."""

    @property
    def scope(self) -> Scope:
        return Scope()

    @property
    def urgent(self) -> bool:
        """Whether a model trained on these lines must be deleted at once, with no grace period."""
        return True

    def filter(self, lines: list[Line]) -> list[Line]:
        raise NotImplementedError


class Deleted(Removal, tag="Deleted"):
    channel: str
    messages: dict[str, float]  # by message id: when it was written
    instead: tuple[Line, ...] = ()  # for an edit: the lines that replace the one message

    @property
    def scope(self) -> Scope:
        return Scope(self.channel, min(self.messages.values()), max(self.messages.values()))

    @property
    def urgent(self) -> bool:
        return len(self.messages) > 1  # a bulk deletion, so a moderator is removing content

    def filter(self, lines: list[Line]) -> list[Line]:
        kept = [line for line in lines if line.message not in self.messages]
        return [*kept, *self.instead] if len(kept) < len(lines) else kept


class ThreadDeleted(Removal, tag="ThreadDeleted"):
    channel: str
    thread: str

    @property
    def scope(self) -> Scope:
        return Scope(self.channel)

    def filter(self, lines: list[Line]) -> list[Line]:
        return [line for line in lines if line.thread != self.thread]


class Expired(Removal):
    channel: str
    until: float

    @property
    def scope(self) -> Scope:
        return Scope(self.channel, until=self.until)

    @property
    def urgent(self) -> bool:
        return False

    def filter(self, lines: list[Line]) -> list[Line]:
        return [line for line in lines if (line.time or 0) > self.until]


class Erased(Removal, tag="Erased"):
    member: str
    handle: str = ""  # see `Consent.handle`

    def filter(self, lines: list[Line]) -> list[Line]:
        ids = (self.member, by_handle(self.handle))
        return [line for line in lines if member_of(line.author) not in ids]


class Purged(Removal, tag="Purged"):
    at: float
    author: str | None = None  # a member's id, or a name in an export
    since: float | None = None
    until: float | None = None
    channel: str | None = None

    @property
    def scope(self) -> Scope:
        return Scope(self.channel, self.since or -inf, self.until or inf)

    def filter(self, lines: list[Line], before: float = inf) -> list[Line]:
        """Return the lines that the purge does not match.

        A member's lines written after `before` are kept. A name in an export is purged from later exports too.
        """
        since, until, timed = self.scope.since, self.scope.until, bool(self.since or self.until)
        keys = set(map(name_key, names_meant(self.author or "")))
        names = {name for name in {line.speaker for line in lines} if name and name_key(name) in keys}
        in_range = within(lines, since, until)
        in_range_so_far = within(lines, since, min(until, before))

        def is_purged(line: Line) -> bool:
            is_named = line.speaker in names
            if not line.author or not (is_named or not self.author or member_of(line.author) == self.author):
                return False
            if line.time is None:
                return not timed
            return in_range(line) if is_named and not line.author.startswith(f"{LEARNED}:") else in_range_so_far(line)

        return [line for line in lines if not is_purged(line)]


class Exclusions(Removal):
    """Filters incoming lines: drops those of members who opted out, and those that an earlier purge matches."""

    consents: dict[str, Consent]
    purges: tuple[Purged, ...]

    @classmethod
    def by(
        cls, consents: Mapping[str, Consent], purges: tuple[Purged, ...], channel: str | None = None
    ) -> "Exclusions":
        restricted = {member: consent for member, consent in consents.items() if not consent.admits(None)}
        handles = {by_handle(consent.handle): consent for consent in restricted.values() if consent.handle}
        return cls(restricted | handles, tuple(one for one in purges if one.channel in (None, channel)), id="")

    def filter(self, lines: list[Line]) -> list[Line]:
        for purge in self.purges:
            lines = purge.filter(lines, before=purge.at)
        if not self.consents:
            return lines
        line_consents = (self.consents.get(member_of(line.author) or "") for line in lines)
        return [
            line
            for line, consent in zip(lines, line_consents, strict=True)
            if not consent or consent.admits(earliest_time(line))
        ]


class Forgotten(Event, tag="Forgotten"):
    """Removes whole chat exports and channels from every corpus in the space.

    Scripts are not listed, so a backup may restore them.
    """

    digests: tuple[str, ...] = ()
    channels: tuple[str, ...] = ()
    corpus: str | None = None  # set if a whole corpus was deleted, to cover exports that only its older versions held


class Wiped(Event, tag="Wiped"):
    """Removes all of a space's data."""


# These are also kept in the space's ledger, so that a restore can apply them to an older backup.
Erasure = Deleted | ThreadDeleted | Erased | Purged | Forgotten | Wiped
AnyEvent = MessagesAdded | Barrier | Erasure
