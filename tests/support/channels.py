"""A platform's channels in a dict, for what learning does whatever the platform."""

import itertools
import secrets
import time

from bot.channel_source import ChannelMessage, Page
from bot.events import wait_for_event
from bot.terminal_channels import TerminalChannels
from core.corpora.channels import ChannelInfo
from core.store.store import Store
from tests.support import samples
from tests.support.terminal_driver import TerminalDriver


class Village(TerminalDriver):
    """It is its own Archive."""

    dialect, catch_up_budget = TerminalChannels.dialect, TerminalChannels.catch_up_budget

    def __init__(self, router, settings, url):
        super().__init__(router, settings)
        self.space, self.store, self.listener = f"village:{secrets.token_hex(4)}", Store(url), router.listener
        self.infos = {name: ChannelInfo(name, name, name == "mods") for name in ("general", "garden", "mods")}
        self.past = {name: [] for name in self.infos}
        self.announced, self._ids = [], itertools.count(1)
        router.services.channel_sources["village"] = self

    def said(self, text, user="ann", ago=0, thread=None):
        return ChannelMessage(str(next(self._ids)), user, text, time.time() - ago, thread)

    def remember(self, channel, nouns, count=60, user="ann", ago=3600):
        self.past[channel] += (said := [self.said(text, user, ago) for text in samples.sentences(nouns, count)])
        return said

    async def write(self, text, channel="general", **how):
        await self.listener.add_message(self.space, channel, said := self.said(text, **how))
        return said

    async def settled(self):
        await wait_for_event(self.router.services, self.space)
        return self.store.catalog(self.space)

    async def channel_info(self, space, channel):
        return self.infos.get(channel)

    async def check(self, space, channel):
        pass

    async def announce(self, space, channel, post):
        self.announced.append((channel, post.text))

    async def history(self, space, channel, before, bookmark):
        past = self.past[channel]
        for start in range(int(bookmark or 0), len(past) + 1, 100):
            yield Page(past[start : start + 100], str(start + 100) if start + 100 <= len(past) else None)
