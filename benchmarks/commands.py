"""Every command on every platform, cold and warm: python -m benchmarks.commands TINY USUAL LARGE

Cold is the first use on a corpus, by workers that are running. Discord and Slack are the tests' loopback stand-ins.
"""

import asyncio
import statistics
import sys
import time
from pathlib import Path

from benchmarks.harness import running_bray
from benchmarks.report import medians, print_table
from bot.commands import COMMANDS
from bot.platforms.terminal.session import TerminalSession
from bot.routing.router import Router
from core.jobs import Origin
from core.jobs.health import Ping
from tests.support import samples
from tests.support.discord_driver import DiscordDriver
from tests.support.driver import Driver
from tests.support.slack_driver import SlackDriver
from tests.support.terminal_driver import TerminalDriver

# Those in one row undo each other.
REQUESTS = [
    ["speak own/"],
    ["speak own/ time --about"],
    ["speak own/ --explain"],
    ["speak own/ --today"],
    ["game who own", "guess 1", "game reveal"],
    ["game real own", "game reveal"],
    ["game top"],
    ["quote own/"],
    ["quote own/ the good"],
    ["speak own/", "card"],
    ["tokens own/ I do not know what you mean"],
    ["score own/ I do not know what you mean"],
    ["score own/ I do not know what you mean --smoothing add-one --explain"],
    ["predict own/ I think --smoothing none"],
    ["export own"],
    ["ask own/ what do you think of time?"],
    ["talk own/", "talk off"],
    ["scene own/ Donkey"],
    ["predict own/ I think that"],
    ["predict own/ I do not ___ what you mean"],
    ["predict own/ I think --tree"],
    ["spin own/ I do not know what you mean by that, but it is a very good thing to say to a man."],
    ["similar own/ good"],
    ["similar own/ good man time --map"],
    ["similar own/ good - man + time"],
    ["stats own"],
    ["stats own Donkey"],
    ["voices"],
    ["help"],
    ["privacy"],
    ["privacy export"],
    ["privacy erase"],
    ["jobs"],
    ["cancel"],
    ["sources own"],
    ["train own (with a small file)", "rollback own"],
    ["train own (with a small file)", "alias own Mole Vole", "forget own small.txt"],
    ["rename own other", "rename other own"],
    ["share own", "unshare own"],
    ["learn on", "learn off"],
    ["purge --since 1h"],
    ["block turnip", "unblock turnip"],
    ["mute", "unmute"],
    ["audit"],
    ["config cooldown 0"],
]
_WARM_SECONDS, _MOST_RUNS = 0.5, 15


async def say(chat: Driver, request: str) -> float:
    text, with_file, _ = request.partition(" (with a small file)")
    began = time.perf_counter()
    seen = await chat.say(f"!{text}", files={"small.txt": samples.PLAY} if with_file else None)
    assert not seen or "Something went wrong" not in seen.text, request
    return time.perf_counter() - began


async def column(router: Router, chat: Driver, corpus: Path) -> dict[str, str]:
    """Milliseconds, cold and then warm."""
    host = TerminalSession(router, chat.space)
    for text in (f'!train own "{corpus}"', "!share own"):
        await host.say(text)
    await chat.say("!train own")  # a model that no worker has loaded, and a first exchange with the platform
    cells = {}
    for row in REQUESTS:
        runs = [[await say(chat, request) for request in row]]
        while len(runs) == 1 or (len(runs) <= _MOST_RUNS and sum(map(sum, runs[1:])) < _WARM_SECONDS):
            runs.append([await say(chat, request) for request in row])
        for request, (cold, *warm) in zip(row, zip(*runs, strict=True), strict=True):
            cells.setdefault(request, f"{1000 * cold:,.0f} / {1000 * statistics.median(warm):,.0f}")
    await host.say("!forget own --yes")
    return cells


async def main(corpora: list[Path]) -> None:
    assert {request.split()[0] for row in REQUESTS for request in row} == set(COMMANDS)
    async with running_bray(learn_from_chat=True, encryption_key="only for this benchmark") as router:
        for request in ("stats", "predict I --tree", "similar good --map", "spin It is good.", "quote", "card"):
            await TerminalSession(router).say(f"!{request}")
        columns = {}
        for corpus in corpora:
            for name, driver in (("Terminal", TerminalDriver), ("Discord", DiscordDriver), ("Slack", SlackDriver)):
                async with driver(router, router.services.settings) as chat:
                    columns[f"{corpus.name.partition('.')[0]}, {name}"] = await column(router, chat, corpus)
        (empty,) = await medians([lambda: router.services.workers.ask(Ping(Origin("local", ())))], 500)
    requests = next(iter(columns.values()))
    print_table(["", *columns], ([f"`!{one[:48]}`", *(cells[one] for cells in columns.values())] for one in requests))
    print(f"An empty task's round trip: {1000 * empty:.2f} ms")


if __name__ == "__main__":
    asyncio.run(main([Path(argument) for argument in sys.argv[1:]]))
