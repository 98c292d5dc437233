"""The terminal's channels: open to all, and with no past."""

from collections.abc import AsyncGenerator

from bot.learning.channel_source import Page
from bot.messages import Dialect, Post
from core.corpora.channels import ChannelInfo
from core.errors import Refusal


class TerminalChannels:
    dialect = Dialect(limit=None, escape=str, bold=str, small=str, public=False)

    async def channel_info(self, space: str, channel: str) -> ChannelInfo | None:
        return ChannelInfo(channel, channel, private=_on_a_platform(space))

    async def check(self, space: str, channel: str) -> None:
        if _on_a_platform(space):
            raise Refusal("Members must see that I learn, so send !learn on the platform itself.")

    async def announce(self, space: str, channel: str, post: Post) -> None:
        """Whoever asked is the only one there, and reads the reply."""

    async def history(self, space: str, channel: str, before: float, bookmark: str) -> AsyncGenerator[Page]:
        yield Page((), None)


def _on_a_platform(space: str) -> bool:
    return space.startswith(("discord:", "slack:"))
