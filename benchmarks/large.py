"""Trains a 100 MB text while `!speak` goes on: python -m benchmarks.large BOOK

The text is the book over and over, each copy with some words of its own, so that the vocabulary grows too.
"""

import asyncio
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import memory, running_bray
from benchmarks.report import duration, print_table
from bot.platforms.terminal.session import TerminalSession


def enlarged(book: str, size: int = 100_000_000) -> bytes:
    copies = (re.sub(r"\b[a-z]{9,}", rf"\g<0>x{number}", book) for number in range(size // len(book) + 1))
    return "".join(copies).encode()[:size]


async def main(book: Path) -> None:
    with tempfile.NamedTemporaryFile(suffix=".txt") as file:
        file.write(enlarged(book.read_text()))
        file.flush()
        async with running_bray() as router:
            session, waits, peak = TerminalSession(router), [], 0
            await session.say("!speak Donkey")
            began, training = time.perf_counter(), asyncio.create_task(session.say(f"!train large {file.name}"))
            while not training.done():
                asked = time.perf_counter()
                assert (await session.say("!speak shared/Donkey")).ok
                waits.append(time.perf_counter() - asked)
                peak = max(peak, memory())
                await asyncio.sleep(0.05)
            took = time.perf_counter() - began
    print(training.result().body.splitlines()[0], "\n")
    figures = [duration(took), f"{peak / 1e9:.2f} GB", duration(statistics.median(waits)), duration(max(waits))]
    print_table(
        ["`!train`", "Peak memory of Redis and the workers", "`!speak` meanwhile, median", "Slowest"], [figures]
    )


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
