"""A person at the terminal."""

import secrets
import tempfile
from pathlib import Path

from bot.platforms.terminal.session import TerminalSession
from tests.support.driver import Driver, Seen


class TerminalDriver(Driver):
    def __init__(self, router, settings):
        self.router = router
        self.space = f"test-{secrets.token_hex(4)}"
        self.pings, self.posts = [], []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        pass

    def mention(self, name):
        return name

    async def post(self, text, *, files=None, admin=True, user="ann", channel="general"):
        """Like `say`, but gives the post as the gate made it."""
        with tempfile.TemporaryDirectory() as folder:
            for name, data in (files or {}).items():
                Path(folder, name).write_bytes(data.encode() if isinstance(data, str) else data)
                text += f' "{folder}/{name}"'
            return await TerminalSession(self.router, self.space, channel, user, admin).say(text)

    async def say(self, text, **how):
        if post := await self.post(text, **how):
            self.posts.append(
                Seen(post.text.replace("\u200b", ""), post.voice, {file.name: file.data for file in post.files})
            )
            return self.posts[-1]
        return None
