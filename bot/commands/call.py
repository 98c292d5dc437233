"""One use of a command: who asked for what, and the means to do it."""

import contextlib
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from redis import RedisError

from bot.commands.definition import Value
from bot.messages import Message
from bot.workers import Workers
from core.config import Config
from core.errors import Refusal
from core.jobs import Change, Place, Progress, R
from core.settings import Settings
from core.store.desk import Desk, Ticket
from core.text.numbers import counted

_BAR = 10


@dataclass(frozen=True)
class Services:
    settings: Settings
    desk: Desk
    workers: Workers


@dataclass(frozen=True)
class Call:
    services: Services
    message: Message
    config: Config
    values: dict[str, Value]
    show: Callable[[str], Awaitable[None]]  # a line of progress
    public: bool  # see Dialect

    def get(self, name: str, default: Any = None) -> Any:
        return self.values.get(name, default)

    @property
    def place(self) -> Place:
        return Place(self.message.space, self.message.channels, self.config.voice, self.config.censor)

    @contextlib.asynccontextmanager
    async def ticket(self, label: str) -> AsyncIterator[Ticket]:
        """A place among the space's queued changes, of which there are only so many."""
        desk, space = self.services.desk, self.message.space
        ticket = Ticket(secrets.token_hex(6), label, time.time())
        try:
            await desk.want(space, ticket)
            limit = self.services.settings.max_queued_jobs
            if ticket.id not in [one.id for one in await desk.tickets(space)][:limit]:
                raise Refusal(
                    f"This server already has {counted(limit, 'job')} waiting. Try again when !jobs shows fewer."
                )
            yield ticket
        finally:
            with contextlib.suppress(RedisError):  # it lapses by itself
                await desk.unwant(space, ticket.id)

    async def advance(self, ticket: Ticket, progress: Progress) -> None:
        ticket.step = progress.step
        await self.services.desk.want(self.message.space, ticket)
        await self.show(f"{bar(progress.done)} {progress.step}…")

    async def follow(self, job: Change[R], ticket: Ticket) -> R:
        return await self.services.workers.ask(job, ticket, lambda progress: self.advance(ticket, progress))

    async def change(self, job: Change[R]) -> R:
        async with self.ticket(f"{type(job).__name__.lower()} {job.corpus}") as ticket:
            return await self.follow(job, ticket)


def bar(done: float) -> str:
    return ("▰" * round(done * _BAR)).ljust(_BAR, "▱")
