"""A terminal user's session: who they are, and the Chat that replies to them."""

import contextlib
import re
import secrets
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from redis import RedisError

from bot.channel_source import ChannelMessage
from bot.events import wait_for_event
from bot.messages import Dialect, Message, Post
from bot.platforms.terminal.files import open_path
from bot.routing.requests import ANSWER
from bot.routing.router import Router
from bot.terminal_channels import TerminalChannels
from core.errors import Refusal

DIALECT = TerminalChannels.dialect
_TEXTS = ("text", "labelled", "body")


@dataclass
class TerminalChat:
    admin: bool
    on_progress: Callable[[str], None]
    on_rows: Callable[[str], None] | None = None  # prints a scene's turns as they come; the answer is then the rest
    answer: Post | None = None
    printed: str = ""
    dialect: Dialect = DIALECT

    async def is_admin(self) -> bool:
        return self.admin

    async def typing(self) -> None:
        self.on_progress("Working…")

    async def progress(self, post: Post) -> None:
        if post.engine and self.on_rows:
            self.on_rows(post.body.removeprefix(self.printed))
            self.printed = post.body + "\n"
        else:
            self.on_progress(post.body)

    async def send(self, post: Post) -> None:
        self.answer = replace(post, **{part: getattr(post, part).removeprefix(self.printed) for part in _TEXTS})


@dataclass(frozen=True)
class TerminalSession:
    router: Router
    space: str = "local"
    channel: str = "terminal"
    user: str = "you"
    admin: bool = True

    def message(self, text: str = "") -> Message:
        # Plain text is addressed to Bray. Text that begins with a prefix character is a command, perhaps an unknown
        # one.
        talk = text.lstrip()[:1] not in ("!", "?", "$", "%", ";", "/", "+", "=", "^", "&")
        opener = partial(open_path, limits=self.router.services.settings.limits)
        names = {name: name for name in re.findall(r"(?<!\S)@([\w.-]*\w)", text)}  # here names are ids
        who = (self.space, self.channel, self.user, self.user)
        return Message(*who, text, names=names, addressed=talk, handle=self.user, open_path=opener)

    async def say(
        self,
        text: str,
        on_progress: Callable[[str], None] = lambda text: None,
        on_rows: Callable[[str], None] | None = None,
    ) -> Post | None:
        chat = TerminalChat(self.admin, on_progress, on_rows)
        message, services = self.message(text), self.router.services
        request = await self.router.find_request(message)
        if request:
            await self.router.on_message(message, chat, request)
        if request and request.command is ANSWER and services.settings.learn_from_chat:
            await self.router.listener.add_message(
                self.space, self.channel, ChannelMessage(secrets.token_hex(6), self.user, text, time.time())
            )
            with contextlib.suppress(Refusal, RedisError):
                if await services.store.events.backlog(self.space):
                    await wait_for_event(services, self.space)  # so that the next input sees this message learned
        return chat.answer


def save_files(post: Post) -> list[str]:
    if not post.files:
        return []
    folder = Path(tempfile.mkdtemp(prefix="bray-"))
    for file in post.files:
        (folder / file.name).write_bytes(file.data)
    return [str(folder / file.name) for file in post.files]
