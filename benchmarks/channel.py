"""Learns a channel of three million messages, encrypted: python -m benchmarks.channel CHAT [MESSAGES]

The messages are the chat export's, over and over, each copy with some words of its own. The platform hands over its
history as fast as Bray takes it.
"""

import asyncio
import re
import statistics
import sys
import time
from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks.harness import memory, running_bray
from benchmarks.report import duration, percentile, print_table
from bot.channel_source import ChannelMessage, Page
from bot.events import wait_for_event
from bot.platforms.terminal.session import TerminalSession
from bot.routing.router import Router
from bot.terminal_channels import TerminalChannels
from core.limits import Limits
from core.readers.options import ReadOptions
from core.readers.read import read_file
from core.store.store import Store

_LONG_WORD = re.compile(r"\b[a-z]{10,}")


class Repeating(TerminalChannels):
    """A channel's name is its number of messages."""

    def __init__(self, chat: Path) -> None:
        lines = read_file(chat.name, chat.read_bytes(), ReadOptions(), Limits()).lines
        self.texts, self.now = [line.text for line in lines], time.time()

    def said(self, number: int) -> ChannelMessage:
        copy, place = divmod(number, len(self.texts))
        text = _LONG_WORD.sub(rf"\g<0>x{copy}", self.texts[place]) if copy else self.texts[place]
        return ChannelMessage(str(number), f"user{number % 997}", text, self.now - 1 - number)

    async def history(self, space: str, channel: str, before: float, bookmark: str) -> AsyncIterator[Page]:
        for start in range(int(bookmark or 0), int(channel), 100):
            end = min(start + 100, int(channel))
            yield Page([self.said(number) for number in range(start, end)], str(end) if end < int(channel) else None)


async def took(work: asyncio.Future) -> float:
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


async def measure(router: Router, channel_source: Repeating, count: int) -> list[str]:
    session, store = (
        TerminalSession(router, f"bench:{count}", str(count)),
        Store(router.services.store.url, router.services.settings.key),
    )
    waits, peak, before = [], 0, store.redis.info("memory")["used_memory"]
    learning = asyncio.create_task(took(session.say("!learn on")))
    while not learning.done():
        waits += [await took(session.say("!speak")) for _ in range(3)]
        peak = max(peak, await asyncio.to_thread(memory))
        await asyncio.wait([learning], timeout=0.5)
    (corpus,) = store.catalog(session.space).corpora.values()
    used = store.redis.info("memory")["used_memory"] - before

    async def post(author: str, number: int) -> None:
        message = ChannelMessage(f"{author}{number}", author, f"A zebra{number} came by, says {author}.", time.time())
        await router.listener.add_message(session.space, session.channel, message)

    async def learned(number: int) -> None:
        await post("ann", number)
        await wait_for_event(router.services, session.space)

    async def spoken_of(number: int) -> None:
        for author in "ann", "bob", "cat":  # an unusual word stays hidden until three messages use it
            await post(author, number)
        while (await session.say(f"!speak {corpus.name}/ zebra{number}")).note:
            await asyncio.sleep(0.05)

    async def deleted(number: int) -> None:
        await router.listener.delete(session.space, session.channel, {str(number): channel_source.said(number).time})
        await wait_for_event(router.services, session.space)

    work = [await took(learned(number)) for number in range(30)]
    spoken = [await took(spoken_of(number)) for number in range(30, 35)]
    warm = [await took(session.say("!speak")) for _ in range(300)]
    deleting = [await took(deleted(count * part // 4)) for part in (1, 2, 3)]
    erasing = await took(TerminalSession(router, session.space, session.channel, "user5").say("!privacy erase"))
    return [
        f"{corpus.all_lines:,} and {corpus.all_words:,}",
        duration(learning.result()),
        f"{duration(statistics.median(waits))} and {duration(percentile(waits, 99))}",
        f"{peak / 1e9:.2f} GB",
        f"{used / 1e6:.3g} MB",
        *(duration(statistics.median(times)) for times in (work, spoken, warm, deleting)),
        duration(erasing),
    ]


async def main(chat: Path, count: int) -> None:
    async with running_bray(learn_from_chat=True, encryption_key="only for this benchmark") as router:
        channel_source = router.services.channel_sources["bench"] = Repeating(chat)
        await TerminalSession(router).say("!speak")  # the engine may have to be compiled
        columns = [await measure(router, channel_source, size) for size in (count // 100, count)]
    rows = [
        "Lines and words kept",
        "`!learn on`, history included",
        "`!speak` meanwhile, median and p99",
        "Peak memory of Redis and the workers",
        "Redis's memory afterwards",
        "Work for one new message",
        "From three messages with a new word to speaking it",
        "`!speak` afterwards",
        "Unlearning one old message",
        "Erasing a member who is in every segment",
    ]
    print_table(["Messages", f"{count // 100:,}", f"{count:,}"], zip(rows, *columns, strict=True))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 3_000_000))
