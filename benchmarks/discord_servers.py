"""From connecting to the first reply on Discord, with many servers: python -m benchmarks.discord_servers

Discord is the tests' loopback stand-in, in this process, so its own work is counted as Bray's.
"""

import asyncio
import time

from benchmarks.harness import running_bray
from benchmarks.report import duration, print_table
from bot.routing.router import Router
from tests.support.discord.standin import StandIn
from tests.support.discord.world import World
from tests.support.discord_driver import DiscordDriver


async def start(router: Router, servers: int) -> list[str]:
    async with StandIn() as discord:
        for _ in range(servers - 1):
            world = World()
            world.bray = discord.world.bray
            discord.others.append(world.guild_json())
            await router.services.store.platforms.mark_greeted(
                f"discord:{world.id}"
            )  # as after any start but the first
        began, cpu = time.perf_counter(), time.process_time()
        async with DiscordDriver(router, router.services.settings, discord) as bray:
            await bray.say("!speak Donkey", channel="mods")
            answered = time.perf_counter()
            await bray.idle()
            seconds = (answered - began, time.perf_counter() - began, time.process_time() - cpu)
    return [f"{servers:,}", *map(duration, seconds)]


async def main() -> None:
    async with running_bray() as router:
        _, *rows = [await start(router, servers) for servers in (1, 1, 1000)]  # the first warms the worker
    print_table(["Servers", "First reply", "Every server looked at", "CPU time"], rows)


if __name__ == "__main__":
    asyncio.run(main())
