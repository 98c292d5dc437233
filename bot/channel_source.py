"""What learning needs from a platform."""

from collections.abc import AsyncGenerator, Sequence
from typing import NamedTuple, Protocol

from bot.messages import Dialect, Post
from core.corpora.channels import ChannelInfo


class ChannelMessage(NamedTuple):
    """A person's message. Those of bots and webhooks, notices, and those that begin with "@Bray" are never one."""

    id: str
    user: str
    text: str  # as in Message
    time: float  # when it was first written
    thread: str | None = None


class Page(NamedTuple):
    said: Sequence[ChannelMessage]  # up to about 200
    bookmark: str | None  # where to go on; never the same twice, and None after the last page


class ChannelSource(Protocol):
    """A platform's channels. A thread is learned as part of the channel that holds it, unless it is more private."""

    @property
    def dialect(self) -> Dialect: ...

    async def channel_info(self, space: str, channel: str) -> ChannelInfo | None:
        """A channel or thread as it is now; private, if that cannot be told. None only if it is surely deleted.

        This is asked at each message in a learned channel, so it must seldom cost a request.
        """

    async def check(self, space: str, channel: str) -> None:
        """Raise a Refusal that names the channel and what is lacking, unless it can be learned and announced in."""

    async def announce(self, space: str, channel: str, post: Post) -> None:
        """Raise a Refusal if it could not be posted."""

    def history(self, space: str, channel: str, before: float, bookmark: str) -> AsyncGenerator[Page]:
        """All that was written before a time, threads too, from a bookmark on; "" is the start. It may refuse."""
