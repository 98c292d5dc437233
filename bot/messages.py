"""The neutral shapes between a platform's adapter and the commands."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from core.corpora.channels import OUTSIDERS

MENTION = re.compile(r"<(@[&!]?|#)(\w+)>")


@dataclass(frozen=True)
class Attachment:
    """A file that came with a message. `chunks` downloads it, and may raise a Refusal."""

    name: str
    size: int
    chunks: Callable[[], AsyncIterator[bytes]]


@dataclass(frozen=True)
class RepliedTo:
    """The message that another replies to."""

    text: str  # as displayed, with mentions as names; of one of Bray's lines, without the voice's name or the note
    voice: str | None = None  # the name that Bray posted it under, if not its own
    again: str | None = None  # the token of its "again" button


@dataclass(frozen=True)
class Message:
    """What somebody said, and where. Mentions stand in `text` as `<@user>`, `<@&role>` and `<#channel>`."""

    space: str  # "discord:812"; for a direct message, the platform's name and ":direct"
    channel: str
    user: str
    user_name: str
    text: str = ""
    attachments: tuple[Attachment, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)  # of the ids mentioned in `text`
    roles: frozenset[str] = frozenset()
    parent: str | None = None  # the channel that holds this one, if it is a thread with an id of its own
    direct: bool = False
    outsiders: bool = False  # people from outside the space can read the channel
    addressed: bool = False  # it began with "@Bray" or "/bray", which `text` no longer has
    called: bool = False  # it mentions Bray later on, or replies to one of its lines; `text` has no such mention
    handle: str = ""  # the sender's unique user name, where exports go by that
    replied: Callable[[], Awaitable[RepliedTo | None]] | None = None  # fetches what it replies to
    # Only the terminal sets this: a path typed on any other platform is never opened.
    open_path: Callable[[str], Attachment] | None = None

    @property
    def channels(self) -> tuple[str, ...]:
        return (self.channel, self.parent) if self.parent else (self.channel,)

    @property
    def audience(self) -> tuple[str, ...]:
        """Who would hear an answer, as `Corpus.heard_in` takes it."""
        return (*self.channels, OUTSIDERS) if self.outsiders else self.channels

    def readable(self, text: str) -> str:
        return MENTION.sub(lambda match: match[1][0] + self.names.get(match[2], "someone"), text)


@dataclass(frozen=True)
class File:
    name: str
    data: bytes


@dataclass(frozen=True)
class Reply:
    """A command's answer in plain text. Only the gate makes it fit to send."""

    text: str
    ok: bool = True
    note: str = ""
    voice: str | None = None
    asked_by: str | None = None  # set when `text` carries that member's own words
    files: tuple[File, ...] = ()
    private: bool = False
    again: str | None = None  # the token of its "again" button
    confidential: bool = False  # see Post
    generated: bool = False  # `text` is a voice's own, even with no `voice` to send it under
    link: str | None = None  # the operator's, which alone may pass the gate
    owner: str | None = None  # see Post


@dataclass(frozen=True)
class Post:
    """A reply that has passed the gate: escaped for its platform, and short enough. Send it as it is."""

    text: str  # body and note, to send under the name `voice`, or as Bray if that is None
    labelled: str  # the same with the voice's name in front, where only Bray's own name can be used
    body: str
    note: str
    ok: bool
    voice: str | None  # not escaped; each platform has rules of its own for names
    avatar: str | None  # a URL for the platform to show, never for Bray to open
    files: tuple[File, ...]
    private: bool  # show it to the asker alone, where the platform allows
    again: str | None
    confidential: bool = (
        False  # for the asker alone, files too, by direct message if need be; failing that, only say so
    )
    owner: str | None = None  # it gets a "remove" button, for the member with this id and for moderators


@dataclass(frozen=True)
class Dialect:
    """How one platform reads text."""

    limit: int | None  # of a message, in UTF-16 units; longer text goes into a file
    escape: Callable[[str], str]  # after this, text shows as typed and pings nobody
    bold: Callable[[str], str]  # marks up escaped text of one line
    small: Callable[[str], str]
    public: bool = True  # it has other readers, so cooldowns apply and askers are named; and it has buttons


class Chat(Protocol):
    """The way back to whoever sent one message."""

    @property
    def dialect(self) -> Dialect: ...

    async def is_admin(self) -> bool:
        """Ask the platform now: rights can change between two messages."""

    async def typing(self) -> None:
        """Called when an answer is taking a while."""

    async def progress(self, post: Post) -> None:
        """Show or update the one progress message."""

    async def send(self, post: Post) -> None:
        """Give the final answer, in place of the progress message if there is one."""
