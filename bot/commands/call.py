"""One use of a command: who asked for what, and the means to do it."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from msgspec.structs import replace

from bot.commands.definition import Value
from bot.messages import Message
from bot.services import Services
from core.config import Config
from core.corpora.members import Member
from core.jobs import Change, Place, Progress, Result
from core.store.records import Ticket

_BAR = 10
_MOST_MENTIONS = 10


@dataclass(frozen=True)
class Call:
    services: Services
    message: Message
    config: Config
    values: dict[str, Value]
    show: Callable[[str], Awaitable[None]]  # a line of progress
    public: bool  # see Dialect
    is_admin: Callable[[], Awaitable[bool]]

    def get(self, name: str, default: Any = None) -> Any:
        return self.values.get(name, default)

    @property
    def place(self) -> Place:
        return Place(self.message.space, self.message.audience, self.config.voice, self.config.censor)

    @property
    def mentioned(self) -> list[Member]:
        message = self.message
        return [Member(id, name, id == message.user) for id, name in islice(message.names.items(), _MOST_MENTIONS)]

    async def place_with(self, members: Iterable[Member]) -> Place:
        """With those of them who agree, as of now, to be imitated."""
        named = list(members)
        choices = await self.services.desk.registry.choices(self.message.space, (member.id for member in named))
        return replace(self.place, members=tuple(member for member in named if choices[member.id].voice))

    async def configure(self, change: Callable[[Config], Config]) -> None:
        await self.services.desk.configure(self.message.space, change)
        await self.services.desk.durable()

    async def advance(self, ticket: Ticket, progress: Progress) -> None:
        ticket.step = progress.step
        await self.services.desk.want(self.message.space, ticket)
        await self.show(f"{bar(progress.done)} {progress.step}…")

    async def follow[R: Result](self, job: Change[R], ticket: Ticket) -> R:
        # Only a trainer can have got this far without being an admin, so the platform is seldom asked again.
        admin = not self.config.is_trainer(self.message.user, self.message.roles) or await self.is_admin()
        job = replace(job, place=replace(job.place, user=self.message.user, admin=admin))
        result = await self.services.workers.ask(job, ticket, lambda progress: self.advance(ticket, progress))
        await self.services.committed()
        return result

    async def change[R: Result](self, job: Change[R]) -> R:
        async with self.services.ticket(self.message.space, f"{job.kind.lower()} {job.corpus}") as ticket:
            return await self.follow(job, ticket)


def bar(done: float) -> str:
    return ("▰" * round(done * _BAR)).ljust(_BAR, "▱")
