"""A running Bray, for the benchmarks that time whole commands."""

import contextlib
import logging
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

import psutil

from bot.cli import stack
from bot.processes.supervisor import Supervisor
from bot.routing.router import Router
from core.settings import Settings


@contextlib.asynccontextmanager
async def running_bray(**settings: object) -> AsyncIterator[Router]:
    """As `bray chat` runs it, in an empty data folder without cooldowns, and with no model unless one is named."""
    logging.disable(logging.INFO)  # a row for each request
    unthrottled = {"cooldown_seconds": 0, "channel_replies_per_minute": 10**6}
    settings.setdefault("model", "off")
    with tempfile.TemporaryDirectory() as folder, Supervisor() as supervisor:
        chosen = Settings(_env_file=None, data_dir=Path(folder), redis_url=None, **unthrottled, **settings)
        async with stack.router(chosen, supervisor) as router:
            yield router


def memory(*ending: str) -> int:
    """Of Redis and all the workers, or those whose command line ends so, counting once what they share."""
    total = 0
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if not ending or child.cmdline()[-len(ending) :] == list(ending):
                total += child.memory_full_info().pss
    return total
