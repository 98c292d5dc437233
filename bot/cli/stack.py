"""Starts and stops what a subcommand needs: Redis, the services, the workers and the router."""

import asyncio
import contextlib
import logging
import sys
from collections.abc import AsyncIterator, Iterator

import msgspec
from redis import RedisError

from bot.connection import connect, load_starters, stop_on_key_change
from bot.processes.local_redis import local_redis
from bot.processes.supervisor import Supervisor
from bot.routing.router import Router
from bot.services import Services
from core.errors import Refusal
from core.jobs import BUILD, SPEAK
from core.logs import start_logging
from core.settings import Settings
from core.store.aof import SOON, rewrite_aof_if_due
from core.store.store import Store

log = logging.getLogger(__name__)
_RETRY_SECONDS = 2
HEAD_START_SECONDS = 1.5  # on a small machine, the first reply comes sooner if other workers load later


@contextlib.contextmanager
def redis_url(settings: Settings) -> Iterator[str]:
    if settings.redis_url:
        yield settings.redis_url.get_secret_value()
        return
    with local_redis(settings.data_dir) as url:
        try:
            yield url
        finally:  # Redis may stop next, and must not leave removed text in its append-only file
            with contextlib.suppress(RedisError), Store(url).redis as redis:
                rewrite_aof_if_due(redis, ahead=SOON)


@contextlib.asynccontextmanager
async def services(settings: Settings, supervisor: Supervisor | None) -> AsyncIterator[Services]:
    """Yield connected services.

    With a supervisor, each queue's worker starts when it is first needed. Without one, workers must be run separately.
    """
    start_logging()
    with redis_url(settings) as url:
        async with (
            connect(settings, url, supervisor.ensure_worker if supervisor else lambda queue: False) as connected,
            stop_on_key_change(connected.store),
        ):
            if not supervisor:
                yield connected
                return
            with supervisor:  # the workers stop before their Redis does
                supervisor.set_up(msgspec.json.encode(settings.for_worker(url)))
                yield connected


@contextlib.asynccontextmanager
async def router(settings: Settings, supervisor: Supervisor | None) -> AsyncIterator[Router]:
    async with services(settings, supervisor) as connected:
        if supervisor:
            supervisor.start(SPEAK)
            asyncio.get_running_loop().call_later(HEAD_START_SECONDS, supervisor.start, BUILD)
            await connected.workers.resume_trainings()
        try:
            await load_starters(connected, _announce)
            later = None
        except (Refusal, RedisError) as refusal:  # stored voices still work, and a worker may start soon
            log.warning("The starter voices must wait. %s", refusal)
            later = asyncio.create_task(_keep_trying(connected))
        try:
            yield Router(connected)
        finally:
            if later:
                later.cancel()
                await asyncio.wait([later])


async def _keep_trying(connected: Services) -> None:
    while True:
        with contextlib.suppress(Refusal, RedisError):
            return await load_starters(connected)
        await asyncio.sleep(_RETRY_SECONDS)


def _announce() -> None:
    print(
        "Preparing the starter voices. The first launch also compiles the engine, which takes a moment.",
        file=sys.stderr,
    )
