"""From message in to reply out on each platform, and from launch to first reply: python -m benchmarks.platforms

Discord and Slack are the tests' loopback stand-ins, in this process, so their own work is counted as Bray's.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
from functools import partial

from benchmarks.harness import running_bray
from benchmarks.report import duration, median_seconds, medians, print_table, seconds
from bot.platforms.terminal.session import TerminalSession
from tests.support.discord_driver import DiscordDriver
from tests.support.processes import BRAY, ask
from tests.support.slack_driver import SlackDriver


async def replies() -> None:
    async with running_bray() as router:
        settings = router.services.settings
        async with DiscordDriver(router, settings) as discord, SlackDriver(router, settings) as slack:
            chats = {"Terminal": TerminalSession(router), "Discord": discord, "Slack": slack}
            times = await medians([partial(chat.say, "!speak Donkey") for chat in chats.values()], 500)
    rows = [[name, duration(time), f"{time / times[0]:.2f}x"] for name, time in zip(chats, times, strict=True)]
    print_table(["`!speak Donkey`", "Median", "Against the terminal"], rows)


def launches() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def launch() -> float:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            env = os.environ | {"BRAY_DATA_DIR": folder, "NUMBA_CACHE_DIR": folder}
            with subprocess.Popen([BRAY, "chat", "--json"], text=True, env=env, **pipes) as process:
                return seconds(lambda: ask(process, "!speak Donkey"))

        first, later = launch(), sorted(launch() for _ in range(7))[3]
    imports = median_seconds(
        partial(subprocess.run, [sys.executable, "-c", "from celery import Celery; import numba"]), 7
    )
    print_table(
        ["First launch", "Later launches", "Importing Celery and numba"], [[*map(duration, (first, later, imports))]]
    )


if __name__ == "__main__":
    asyncio.run(replies())
    launches()
