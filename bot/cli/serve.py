"""The subcommands that keep running: `bray`, `bray bot` and `bray worker`."""

import asyncio
import contextlib
import logging
import os
import sys
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path

from redis import RedisError

from bot.cli import stack
from bot.cli.chat import chat
from bot.cli.platforms import Configured, configured
from bot.platforms.platform import Platform
from bot.processes.supervisor import Supervisor
from core.errors import Refusal
from core.jobs import QUEUES, SPEAK, TOOLS
from core.settings import Settings, load_settings
from core.store.async_store import AsyncStore

log = logging.getLogger(__name__)
BOT = "bot"  # the name of the bot's heartbeat, which is sent only while every platform is connected
_FREE_STARTS = 5
_LONGEST_PAUSE = 300  # seconds: at most 288 connections a day, where Discord resets a token at 1,000


def everything(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor | None) -> None:
    parser.parse_args(arguments)
    settings = load_settings()
    if platforms := configured(settings):
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(_serve(settings, platforms, supervisor))
    elif not supervisor and os.path.samestat(os.fstat(0), Path(os.devnull).stat()):  # a service: nobody to chat with
        raise Refusal("No token is set. Put BRAY_DISCORD_TOKEN, or both of Slack's, in .env: see .env.example.")
    else:
        print("No Discord or Slack token is set in .env, so this is the terminal chat.", file=sys.stderr)
        chat(parser, arguments, supervisor)


def bot_only(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor) -> None:
    everything(parser, arguments, None)


def workers_only(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor) -> None:
    parser.add_argument("--queues", nargs="+", default=QUEUES, metavar="QUEUE", help=f"default: {','.join(QUEUES)}")
    queues, settings = (
        " ".join(parser.parse_args(arguments).queues).replace(",", " ").split(),
        load_settings(),
    )
    if not queues or not set(queues) <= set(QUEUES):
        parser.error(f"the queues are {', '.join(QUEUES)}")

    if SPEAK in queues and TOOLS not in queues:
        queues.append(TOOLS)

    async def work() -> None:
        async with stack.services(settings, supervisor):
            supervisor.start(*queues)
            log.info("Serving %s.", ", ".join(queues))
            await asyncio.Event().wait()

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(work())


def pause_before(start: int) -> float:
    """Return the seconds to wait before connecting at the nth start, so that a crash loop cannot flood a platform."""
    return 0 if start <= _FREE_STARTS else min(_LONGEST_PAUSE, 2 ** min(start - _FREE_STARTS, 10))


async def _serve(settings: Settings, wanted: list[Configured], supervisor: Supervisor | None) -> None:
    async with stack.router(settings, supervisor) as router, contextlib.AsyncExitStack() as extras:
        store = router.services.store
        if settings.metrics_port:
            from bot.metrics import serving_metrics

            extras.enter_context(serving_metrics(router, store.url, settings.metrics_host, settings.metrics_port))
        if supervisor:
            supervisor.start(*QUEUES)
        platforms = {one.name: one.make(router, settings) for one in wanted}
        heartbeat = asyncio.create_task(_heartbeat(store, list(platforms.values())))
        extras.callback(heartbeat.cancel)
        await run_platforms(store, platforms)


async def run_platforms(store: AsyncStore, platforms: Mapping[str, Platform]) -> None:
    """Serve until every platform has refused Bray, so that one revoked token does not take the other platform down."""
    left = set(platforms)

    async def run(name: str) -> None:
        try:
            await _run(store, name, platforms[name])
        except Refusal as refusal:
            left.remove(name)
            if not left:
                raise
            log.error("Bray has left %s, and is unhealthy until it is started again. %s", name, refusal)

    try:
        async with asyncio.TaskGroup() as group:
            for name in platforms:
                group.create_task(run(name))
    except* Refusal as refusals:
        raise refusals.exceptions[0] from None


async def _run(store: AsyncStore, name: str, platform: Platform) -> None:
    if pause := pause_before(await store.platforms.count_start(name.lower())):
        log.warning("Bray has started many times lately, so it waits %d s before connecting to %s.", pause, name)
        await asyncio.sleep(pause)
    await platform.run()


async def _heartbeat(store: AsyncStore, platforms: list[Platform]) -> None:
    while True:
        if all(platform.connected for platform in platforms):
            with contextlib.suppress(RedisError):
                await store.jobs.beat(BOT)
        await asyncio.sleep(1)
