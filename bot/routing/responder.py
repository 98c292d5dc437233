"""Replies to one request: shows typing and progress, and turns errors into messages for the user."""

import asyncio
import contextlib
import logging
import secrets
import time
from collections.abc import Awaitable
from dataclasses import replace

from redis import RedisError
from redis.exceptions import OutOfMemoryError

from bot.commands.definition import Command, Rank
from bot.dispatch.workers import WorkerBug
from bot.gate import prepare
from bot.last_lines import keep_line
from bot.messages import Chat, Message, Post, Reply
from bot.routing.rights import silence
from core.config import Config
from core.errors import Refusal, apology
from core.logs import log_bug
from core.store.async_store import NO_DISK, AsyncStore

log = logging.getLogger(__name__)
NO_REDIS = "I cannot reach Redis, where I keep everything. Try again shortly; the operator can run: bray doctor"
_TYPING_AFTER_SECONDS = 0.3
_TYPING_AGAIN_SECONDS = 8  # Discord shows it for 10
_LONGEST_TYPING_SECONDS = 15  # by then, a longer job shows progress
_PROGRESS_SECONDS = 1.5  # platforms limit how often a message is edited


class Responder:
    def __init__(self, chat: Chat, config: Config, message: Message, store: AsyncStore) -> None:
        self.chat, self.config, self.message, self._store = chat, config, message, store
        self.reference = secrets.token_hex(6)  # identifies this request in the log
        self.outcome = "ok"
        self.began = time.monotonic()
        self._next_progress = self.began + _TYPING_AFTER_SECONDS
        self._typing: asyncio.Task[None] | None = None

    async def answer(self, work: Awaitable[Reply | None], command: Command) -> Reply | None:
        self._schedule_typing(_TYPING_AFTER_SECONDS)
        try:
            reply = await work
        except Exception as error:
            text = self._explain(error)
            # `quoted` puts a member's own words in “ ”. If an error repeats them in public, say who asked.
            echoes = "“" in text and self.chat.dialect.public and not command.private
            reply = Reply(text, ok=False, asked_by=self.message.user_name if echoes else None)
        finally:
            self._timer.cancel()
        if self._typing:
            await self._typing  # or the typing indicator would show after the answer
        if reply:
            await self.send(reply, command)
        if self.outcome == "ok" and not (reply and reply.ok):
            self.outcome = "refused" if reply else "ignored"
        return reply

    async def send(self, reply: Reply, command: Command) -> None:
        if time.monotonic() - self.began > _TYPING_AFTER_SECONDS:  # a moderator may have acted meanwhile
            await self._reload_config()
            if command.rank == Rank.MEMBER and reply.ok and (why := silence(command, self.message, self.config)):
                reply = Reply(why, ok=False, private=True)
        if command.private:
            reply = replace(reply, private=True)
        elif command.rank == Rank.MEMBER and not (reply.private or self.message.direct):
            reply = replace(reply, owner=self.message.user)
        await self._logged(self.chat.send(self.post(reply)))
        if reply.said:
            with contextlib.suppress(RedisError, Refusal):
                await keep_line(self._store, self.message, reply.said)

    async def show(self, progress: str | Reply) -> None:
        if time.monotonic() >= self._next_progress:
            if isinstance(progress, Reply):  # a voice's lines, which a mute or a block must stop at once
                await self._reload_config()
                if self.config.muted_in(self.message.channels):
                    return
            self._next_progress = time.monotonic() + (_PROGRESS_SECONDS if self.chat.dialect.public else 0)
            await self._logged(
                self.chat.progress(self.post(Reply(progress) if isinstance(progress, str) else progress))
            )

    def post(self, reply: Reply) -> Post:
        text = reply.text if reply.voice or reply.generated else self.config.with_prefix(reply.text)
        return prepare(
            replace(reply, text=text, note=self.config.with_prefix(reply.note)), self.chat.dialect, self.config
        )

    async def _reload_config(self) -> None:
        with contextlib.suppress(RedisError, Refusal):
            self.config = (await self._store.settings.config(self.message.space)).within(self.message.channels)

    def _schedule_typing(self, seconds: float) -> None:
        self._timer = asyncio.get_running_loop().call_later(seconds, self._start_typing)

    def _start_typing(self) -> None:
        self._typing = asyncio.create_task(self._logged(self.chat.typing()))
        if time.monotonic() - self.began < _LONGEST_TYPING_SECONDS:
            self._schedule_typing(_TYPING_AGAIN_SECONDS)

    def _explain(self, error: Exception) -> str:
        if isinstance(error, Refusal):
            return str(error)
        self.outcome = "failed"
        if isinstance(error, RedisError):
            return _explain_redis_error(error)
        if isinstance(error, WorkerBug):
            self.reference = str(error)
        else:
            log_bug(log, self.reference, error)
        return apology(self.reference)

    async def _logged(self, delivery: Awaitable[None]) -> None:
        try:
            await delivery
        except Exception as error:
            self.outcome = "failed"
            log_bug(log, self.reference, error)


def _explain_redis_error(error: BaseException | None) -> str:
    while error:  # Celery wraps Redis's errors
        if isinstance(error, OutOfMemoryError):
            return "Redis is full, so I can store nothing more. The operator should give it more memory."
        if NO_DISK in str(error):
            return "Redis cannot write to its disk, so I can do nothing for now. The operator should make room there."
        error = error.__cause__ if error.__cause__ is not error else None
    return NO_REDIS
