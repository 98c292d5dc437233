"""A channel that a corpus learns from, as stored."""

from msgspec import Struct, field

OUTSIDERS = "<outsiders>"  # stands among the channels that would hear something, if they are open to another space


class ChannelInfo(Struct, frozen=True):
    """A channel as its platform describes it."""

    id: str
    name: str
    private: bool  # some members cannot read it, or it is age-restricted


class Segment(Struct, frozen=True, array_like=True):
    """Some of a channel's lines, with a model of their own. No change costs more than the segments that it touches."""

    blob: str
    model: str
    lines: int
    words: int
    size: int  # of its lines, in bytes
    first: float  # when its oldest line was written
    last: float


class Channel(Struct, frozen=True, omit_defaults=True):
    info: ChannelInfo = field(name="room")
    began: float  # its history is what was written before this
    following: bool = True  # new messages are learned; edits and deletes always count
    bookmark: str | None = ""  # where the platform is to go on with the history, or None if all is read
    reading: bool = True  # the history is wanted now
    full: bool = False  # there was no room for the last messages
    segments: tuple[Segment, ...] = ()
    deleted: tuple[str, ...] = ()  # the last few, in case word of a message comes after word of its deletion

    @property
    def lines(self) -> int:
        return sum(segment.lines for segment in self.segments)

    @property
    def fingerprint(self) -> str:
        return f"channel:{self.info.id}"

    @property
    def unread(self) -> bool:
        return self.following and self.reading and self.bookmark is not None
