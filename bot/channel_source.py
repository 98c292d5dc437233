"""The interface through which learning reads a platform's channels."""

from collections.abc import AsyncGenerator, Sequence
from typing import NamedTuple, Protocol

from bot.budget import Budget
from bot.messages import Dialect, Post
from core.corpora.channels import ChannelInfo, Span


class ChannelMessage(NamedTuple):
    """A message written by a person.

    Bot and webhook posts, system notices and messages that begin with "@Bray" are left out.
    """

    id: str
    user: str
    text: str  # with mentions written as in `Message.text`
    time: float  # when it was first written
    thread: str | None = None
    edited: bool = False


class Page(NamedTuple):
    said: Sequence[ChannelMessage]  # up to about 200 messages
    bookmark: str | None  # where to resume; never the same twice, and None after the last page
    # Set where the pages up to this one hold exactly the messages that exist in these spans.
    covered: tuple[Span, ...] = ()
    requests: int = 1  # that it took to read


class ChannelSource(Protocol):
    """A platform's channels. A thread is learned as part of the channel that holds it, unless it is more private."""

    @property
    def dialect(self) -> Dialect: ...

    @property
    def catch_up_budget(self) -> Budget:
        """The requests that catching up may make, which leaves the rest of the rate limit to replies."""

    async def channel_info(self, space: str, channel: str) -> ChannelInfo | None:
        """Return a channel's or thread's current name and privacy, or None if it is certainly deleted.

        A channel whose privacy is unknown counts as private. This is called for each message in a learned channel, so
        it must seldom make a request.
        """

    async def check(self, space: str, channel: str) -> None:
        """Raise a Refusal, naming the channel and what is missing, unless Bray can read the channel and post in it."""

    async def announce(self, space: str, channel: str, post: Post) -> None:
        """Post the announcement that learning has begun. Raise a Refusal if that fails."""

    def history(self, space: str, channel: str, before: float, bookmark: str) -> AsyncGenerator[Page]:
        """Yield pages of the messages written before `before`, including those in threads.

        Reading resumes at `bookmark`, where "" is the start. May raise a Refusal.
        """
