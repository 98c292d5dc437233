"""What commands and adapters work with."""

import contextlib
import secrets
import time
from collections import OrderedDict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from redis import RedisError

from bot.dispatch.workers import Workers
from bot.learning.archive import Archive
from bot.learning.no_archive import NoArchive
from core.errors import Refusal
from core.jobs import RNN_TRAIN
from core.settings import Settings
from core.store.desk import Desk
from core.store.records import Ticket
from core.text.numbers import counted


@dataclass(frozen=True)
class Services:
    settings: Settings
    desk: Desk
    workers: Workers
    archives: dict[str, Archive] = field(default_factory=dict)  # of the platforms that are connected
    reading: set[tuple[str, str]] = field(default_factory=set)  # the channels whose history this process is reading
    lately: OrderedDict[tuple[str, str], bytes] = field(default_factory=OrderedDict)  # by channel: see Speak

    def archive(self, space: str) -> Archive:
        return self.archives.get(space.partition(":")[0]) or NoArchive()

    @contextlib.asynccontextmanager
    async def ticket(self, space: str, label: str, *, counts: bool = True) -> AsyncIterator[Ticket]:
        """A place among the space's queued changes, of which there are only so many."""
        ticket, limit = Ticket(secrets.token_hex(6), label, time.time()), self.settings.max_queued_jobs
        try:
            await self.desk.want(space, ticket)
            if counts and ticket.id not in [one.id for one in await self.desk.tickets(space)][:limit]:
                raise Refusal(
                    f"This server already has {counted(limit, 'job')} waiting. Try again when !jobs shows fewer."
                )
            yield ticket
        finally:
            with contextlib.suppress(RedisError):  # it lapses by itself
                await self.desk.unwant(space, ticket.id)

    async def committed(self) -> None:
        """Between a change and saying that it is done. It may also have queued an RNN's retraining."""
        await self.desk.durable()
        if await self.desk.has_lessons():
            self.workers.summon(RNN_TRAIN)
