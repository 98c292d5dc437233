"""A channel that a corpus learns from, as stored."""

from msgspec import Struct, field

OUTSIDERS = "<outsiders>"  # added to a request's channels if guests or people from another space can read them


def access_mark(channel: str, readable: bool) -> str:
    """Return a mark for a request's channels, which says whether all their readers can also read `channel`."""
    return f"<{'all' if readable else 'not all'} read {channel}>"


class ChannelInfo(Struct, frozen=True):
    """A channel as its platform describes it."""

    id: str
    name: str
    private: bool  # some members cannot read it, or it is age-restricted

    def heard_in(self, channels: tuple[str, ...]) -> bool:
        """Whether what was learned here may be said in a place, given as in `Origin.channels`.

        It may if everybody who can read that place can also read this channel. A mark counts before `private`,
        which is out of date until a worker has stored a change.
        """
        if self.id in channels or access_mark(self.id, True) in channels:
            return True
        return not (self.private or OUTSIDERS in channels or access_mark(self.id, False) in channels)


class Span(Struct, frozen=True, array_like=True):
    """Part of a channel's history: the messages whose thread and own id both lie in a range, ends included.

    Ids are given as `id_number` returns them, and the channel itself is thread 0.
    """

    first_thread: int
    last_thread: int
    first: int
    last: int

    def holds(self, thread: int, message: int) -> bool:
        return self.first_thread <= thread <= self.last_thread and self.first <= message <= self.last


def id_number(id: str | None) -> int:
    """Return a message's or thread's id as a number that grows with time. Slack's ids have six decimal places."""
    return int(id.replace(".", "")) if id else 0


class Segment(Struct, frozen=True, array_like=True):
    """A slice of a channel's lines with its own model, so that a change rebuilds only the segments it touches."""

    blob: str
    model: str
    lines: int
    words: int
    size: int  # of its lines, in bytes
    first: float  # when its oldest line was written
    last: float


class Channel(Struct, frozen=True, omit_defaults=True):
    info: ChannelInfo = field(name="room")
    began: float  # when learning began; earlier messages count as history
    following: bool = True  # new messages are learned; edits and deletes always count
    bookmark: str | None = ""  # the platform's cursor for the next page of history, or None if all is read
    reading: bool = True  # the history should be fetched
    full: bool = False  # the last messages were dropped for lack of storage
    segments: tuple[Segment, ...] = ()
    deleted: tuple[str, ...] = ()  # ids of recently deleted messages, in case a message arrives after its deletion

    @property
    def lines(self) -> int:
        return sum(segment.lines for segment in self.segments)

    @property
    def fingerprint(self) -> str:
        return f"channel:{self.info.id}"

    @property
    def unread(self) -> bool:
        return self.following and self.reading and self.bookmark is not None
