"""What Bray posts by the clock: the answers to rounds, and the daily lines that admins have asked for.

Every bot runs these loops for each of its platforms. A post is claimed in the store first, so it is never made twice.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable

from redis import RedisError

from bot.gate import prepare
from bot.last_lines import keep_line
from bot.messages import Message, Outlet, Reply
from bot.rounds import Game, verdict
from bot.services import Services
from bot.today import line_of_the_day
from core.config import Config, Daily
from core.errors import Refusal
from core.jobs import Origin
from core.logs import log_bug
from core.store.play_records import Posted
from core.store.reveals import Reveal
from core.store.state import DAILY_POSTS, DAY, ROUNDS

log = logging.getLogger(__name__)

# Takes a space, a channel and a thread. Gives None while Bray cannot post there.
FindOutlet = Callable[[str, str, str | None], Outlet | None]

_REVEAL_POLL_SECONDS, _DAILY_POLL_SECONDS = 0.5, 20
_LATEST_DAILY = 12 * 3600  # seconds; a later post is left out, or it would come close before the next


class Timers:
    def __init__(self, services: Services, platform: str, find_outlet: FindOutlet) -> None:
        self._services, self._store = services, services.store
        self._prefix, self._find_outlet = f"{platform}:", find_outlet

    async def run(self) -> None:
        await asyncio.gather(
            _repeat(self.reveal_rounds, _REVEAL_POLL_SECONDS), _repeat(self.post_dailies, _DAILY_POLL_SECONDS)
        )

    async def reveal_rounds(self) -> None:
        due = await self._store.reveals.due()
        await asyncio.gather(*(_guarded(self._reveal(reveal, late)) for reveal, late in due.items()))

    async def post_dailies(self) -> None:
        for space in await self._store.platforms.met_spaces():
            if space.startswith(self._prefix):
                await _guarded(self._post_dailies_in(space))

    async def _reveal(self, reveal: Reveal, late: float) -> None:
        if late > ROUNDS.seconds:  # its channel is gone, or no bot serves its platform
            await self._store.reveals.cancel(reveal)
        if not (reveal.space.startswith(self._prefix) and self._find_outlet(reveal.space, reveal.channel, None)):
            return
        config = await self._store.settings.config(reveal.space)
        if ended := await Game(self._store, reveal.space, reveal.channel).close(reveal.round):
            await self._post(reveal.space, reveal.channel, ended.thread, verdict(ended), config)

    async def _post_dailies_in(self, space: str) -> None:
        config = await self._store.settings.config(space)
        for channel, daily in config.daily.items():
            if (day := day_due(daily, time.time())) is not None:
                await _guarded(self._post_daily(space, channel, day, config))

    async def _post_daily(self, space: str, channel: str, day: int, config: Config) -> None:
        def is_done(posted: Posted | None) -> bool:
            return posted is not None and posted.day >= day

        outlet, state = self._find_outlet(space, channel, None), self._store.state
        if not outlet or config.muted_in(outlet.channels) or is_done(await state.get(DAILY_POSTS, space, channel)):
            return
        here = config.within(outlet.channels)
        origin = Origin(space, outlet.channels, here.voice, here.censor)
        reply = await line_of_the_day(self._services, origin, here, channel)
        if not is_done(await state.update(DAILY_POSTS, space, channel, lambda _: Posted(day))):
            await self._store.durable()
            await self._post(space, channel, None, reply, config)

    async def _post(self, space: str, channel: str, thread: str | None, reply: Reply, config: Config) -> None:
        if (outlet := self._find_outlet(space, channel, thread)) and not config.muted_in(outlet.channels):
            await outlet.send(prepare(reply, outlet.dialect, config.within(outlet.channels)))
            assert reply.said
            await keep_line(self._store, Message(space, channel, "", "", thread=thread), reply.said)


def day_due(daily: Daily, now: float) -> int | None:
    """Return the day whose post may be made now, counted from 1970. Earlier days are never made up for."""
    day, late = divmod(now - 60 * daily.minute, DAY)
    return int(day) if late < _LATEST_DAILY and now - late >= daily.since else None


async def _repeat(work: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        await asyncio.sleep(seconds)
        await _guarded(work())


async def _guarded(work: Awaitable[None]) -> None:
    """Keep one failure from stopping the rest. What was not claimed is tried again at the next poll."""
    try:
        with contextlib.suppress(RedisError, Refusal):
            await work
    except Exception as error:
        log_bug(log, "in a timed post", error)
