"""A real Redis with real workers and the starter voices."""

import asyncio
import contextlib
from types import SimpleNamespace

import msgspec

from bot.connection import connect, load_starters
from bot.processes.local_redis import local_redis
from bot.processes.supervisor import Supervisor
from core.jobs import BUILD, SPEAK
from core.settings import Settings


@contextlib.contextmanager
def running_stack(folder, **chosen):
    settings = Settings(
        _env_file=None, data_dir=folder, cooldown_seconds=0, channel_replies_per_minute=100_000, **chosen
    )

    async def seed():
        async with connect(settings, url, supervisor.ensure_worker) as services:
            await load_starters(services)

    with local_redis(folder) as url, Supervisor() as supervisor:
        supervisor.set_up(msgspec.json.encode(settings.for_worker(url)))
        supervisor.start(SPEAK, BUILD)
        asyncio.run(seed())
        yield SimpleNamespace(url=url, settings=settings, supervisor=supervisor)
