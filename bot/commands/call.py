"""One invocation of a command: its message and values, and the services that it runs with."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from msgspec.structs import replace

from bot.messages import Message, Reply
from bot.services import Services
from core.config import Config
from core.corpora.members import Member
from core.jobs import Change, Origin, Progress, Result
from core.store.jobs import PendingChange

Value = str | int | float | bool
_BAR = 10
_MOST_MENTIONS = 10


@dataclass(frozen=True)
class Call:
    services: Services
    message: Message
    config: Config
    values: dict[str, Value]
    show: Callable[[str | Reply], Awaitable[None]]  # shows a line of progress, or a reply so far
    public: bool  # see Dialect
    is_admin: Callable[[], Awaitable[bool]]

    def get(self, name: str, default: Any = None) -> Any:
        return self.values.get(name, default)

    @property
    def origin(self) -> Origin:
        return Origin(self.message.space, self.message.audience, self.config.voice, self.config.censor)

    @property
    def mentioned(self) -> list[Member]:
        message = self.message
        return [Member(id, name, id == message.user) for id, name in islice(message.names.items(), _MOST_MENTIONS)]

    async def origin_with(self, members: Iterable[Member]) -> Origin:
        """Return the job origin, listing those of `members` who currently consent to being imitated."""
        named = list(members)
        consents = await self.services.store.privacy.consents(self.message.space, (member.id for member in named))
        return replace(self.origin, members=tuple(member for member in named if consents[member.id].voice))

    async def configure(self, change: Callable[[Config], Config]) -> None:
        await self.services.store.settings.configure(self.message.space, change)
        await self.services.store.durable()

    async def advance(self, pending: PendingChange, progress: Progress) -> None:
        """Record a pending change's progress for `!jobs`, and show it in the chat."""
        pending.step = progress.step
        await self.services.store.jobs.keep_pending(self.message.space, pending)
        await self.show(f"{bar(progress.done)} {progress.step}…")

    async def follow[R: Result](self, job: Change[R], pending: PendingChange) -> R:
        """Run a change as this member, showing its progress. Return its result once the change is on disk."""
        # Only a trainer can have got this far without being an admin, so the platform is seldom asked again.
        admin = not self.config.is_trainer(self.message.user, self.message.roles) or await self.is_admin()
        job = replace(job, origin=replace(job.origin, user=self.message.user, admin=admin))
        result = await self.services.workers.ask(job, pending, lambda progress: self.advance(pending, progress))
        await self.services.committed()
        return result

    async def change[R: Result](self, job: Change[R]) -> R:
        async with self.services.pending_change(self.message.space, f"{job.kind.lower()} {job.corpus}") as pending:
            return await self.follow(job, pending)


def bar(done: float) -> str:
    return ("▰" * round(done * _BAR)).ljust(_BAR, "▱")
