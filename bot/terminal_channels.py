"""The terminal's ChannelSource. Its channels are public and have no history."""

import pkgutil
from collections.abc import AsyncGenerator
from pathlib import Path

from bot.budget import Budget
from bot.channel_source import Page
from bot.messages import Dialect, Post
from core.corpora.channels import ChannelInfo
from core.errors import Refusal


class TerminalChannels:
    dialect = Dialect(limit=None, escape=str, bold=str, small=str, public=False)
    catch_up_budget = Budget(per_minute=60_000, burst=1000)

    async def channel_info(self, space: str, channel: str) -> ChannelInfo | None:
        return ChannelInfo(channel, channel, private=_on_a_platform(space))

    async def check(self, space: str, channel: str) -> None:
        if _on_a_platform(space):
            raise Refusal("Members must see that I learn, so send !learn on the platform itself.")

    async def announce(self, space: str, channel: str, post: Post) -> None:
        """Do nothing: the only person in the terminal reads the announcement in the reply."""

    async def history(self, space: str, channel: str, before: float, bookmark: str) -> AsyncGenerator[Page]:
        yield Page((), None)


def _on_a_platform(space: str) -> bool:
    """Whether a space belongs to a chat platform. Its name then begins with that of the adapter's folder."""
    adapters = {module.name for module in pkgutil.iter_modules([Path(__file__).with_name("platforms")]) if module.ispkg}
    return space.startswith(tuple(f"{name}:" for name in adapters - {"terminal"}))
