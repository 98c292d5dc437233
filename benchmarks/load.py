"""A thousand spaces, an RNN in training, a flood and a second worker: python -m benchmarks.load BOOK

Each space's corpus is another stretch of the book. The second worker needs Linux, and the right to `unshare --net`.
"""

import argparse
import asyncio
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from benchmarks.harness import memory, running_bray
from benchmarks.report import duration, percentile, print_table
from bot.platforms.terminal.session import TerminalSession
from bot.routing.router import Router
from core.jobs import SPEAK, Origin
from core.jobs.health import Ping
from core.store.store import Store
from tests.support.processes import BRAY

Request = Callable[[], Awaitable[object]]
_CLIENTS = 16


async def timed(request: Request, since: float | None = None) -> float:
    began = since or time.perf_counter()
    await request()
    return time.perf_counter() - began


async def throughput(request: Request, seconds: float, clients: int = _CLIENTS) -> float:
    async def client() -> int:
        count = 0
        while time.perf_counter() < began + seconds:
            await request()
            count += 1
        return count

    began = time.perf_counter()
    return sum(await asyncio.gather(*(client() for _ in range(clients)))) / (time.perf_counter() - began)


async def paced(request: Request, rate: float, seconds: float) -> list[float]:
    """Requests arrive at random, whether or not the last was answered."""
    tasks, due, end = [], time.perf_counter(), time.perf_counter() + seconds
    while (due := due + random.expovariate(rate)) < end:
        await asyncio.sleep(due - time.perf_counter())
        tasks.append(asyncio.create_task(timed(request, time.perf_counter())))
    return await asyncio.gather(*tasks)


def latency(what: str, times: list[float], idle: list[float]) -> list[str]:
    p99 = percentile(times, 99)
    return [what, duration(statistics.median(times)), duration(p99), f"{p99 / percentile(idle, 99):.1f}x"]


async def populate(router: Router, store: Store, book: Path, count: int, size: int) -> list[TerminalSession]:
    text, before = book.read_text(), store.redis.info("memory")["used_memory"]
    sessions = [TerminalSession(router, f"space{number}") for number in range(count)]
    with tempfile.TemporaryDirectory() as folder:

        async def train(some: list[TerminalSession]) -> None:
            for session in some:
                start, path = random.randrange(len(text) - size), Path(folder, session.space)
                path.write_text(text[start : start + size])
                assert (post := await session.say(f'!train own "{path}"')).ok, post

        await asyncio.gather(train(sessions[::2]), train(sessions[1::2]))
    words = sum(store.catalog(session.space).require("own").words for session in sessions)
    used = store.redis.info("memory")["used_memory"] - before
    print(f"{count:,} spaces, {words:,} words: {used / 1e6:.0f} MB of Redis, {used / words:.1f} MB a million words\n")
    return sessions


async def second_worker(store: Store, url: str, speak: Request, seconds: float) -> None:
    def uses() -> dict[str, int]:
        return {one.worker: one.hits + one.misses for one in store.worker_stats() if one.queue == SPEAK}

    (first,), command = uses(), ["unshare", "--net", BRAY, "worker", "--queues", SPEAK]
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"BRAY_REDIS_URL": url, "BRAY_DATA_DIR": folder}
        with subprocess.Popen(command, env=env, cwd=folder, stderr=subprocess.DEVNULL) as process:
            while sum(map(bool, uses().values())) < 2:
                assert process.poll() is None, "The second worker did not start."
                await throughput(speak, 1)
            await asyncio.sleep(1.5)
            before, rate = uses(), await throughput(speak, seconds)
            await asyncio.sleep(1.5)
            done = {worker: count - before[worker] for worker, count in uses().items()}
            process.terminate()
    print(f"With a second worker: {rate:,.0f} a second, of which it took {1 - done[first] / sum(done.values()):.0%}\n")


async def main(given: argparse.Namespace) -> None:
    random.seed(1)
    async with running_bray(cache_mb=given.cache_mb) as router:
        url, seconds = router.services.store.url, given.seconds
        store = Store(url)
        sessions = await populate(router, store, given.book, given.spaces, given.characters)

        async def speak(session: TerminalSession | None = None) -> None:
            assert (post := await (session or random.choice(sessions)).say("!speak")).ok, post

        async def ping() -> None:
            await router.services.workers.ask(Ping(Origin(random.choice(sessions).space, ())))

        for session in sessions:
            await speak(session)
        idle, empty = await paced(speak, 50, seconds), await throughput(ping, seconds)
        idle_rate = await throughput(speak, seconds)
        await sessions[0].say(f'!train big "{given.book}"')
        training = asyncio.create_task(sessions[0].say("!train big --minutes 60"))
        sessions = sessions[1:]
        while "Training the RNN" not in (await TerminalSession(router, "space0").say("!jobs")).body:
            await asyncio.sleep(0.5)

        busy_empty, rates, sizes = await throughput(ping, seconds), [], []
        for _ in range(4):
            rates.append(await throughput(speak, seconds / 2))
            sizes.append(f"{memory('worker', SPEAK) / 1e6:.0f}")
        rate = statistics.mean(rates)
        print_table(
            ["A second", "Empty tasks", "`!speak`", "Share"],
            [
                [what, f"{tasks:,.0f}", f"{lines:,.0f}", f"{lines / tasks:.2f}"]
                for what, tasks, lines in (("Idle", empty, idle_rate), ("While an RNN trains", busy_empty, rate))
            ],
        )
        print(f"The speak worker's memory, with a cache of {given.cache_mb} MB: {', '.join(sizes)} MB\n")
        rows = [latency("Idle, 50 a second", idle, idle)]
        for pace in (50, rate / 2):
            rows.append(latency(f"While an RNN trains, {pace:.0f} a second", await paced(speak, pace, seconds), idle))
        flood = asyncio.create_task(throughput(lambda: speak(sessions[0]), seconds + 1, clients=400))
        await asyncio.sleep(0.5)
        rows.append(latency("And one space keeps 400 requests waiting", await paced(speak, 20, seconds), idle))
        await flood
        print_table(["`!speak`", "Median", "p99", "Against idle"], rows)
        assert not training.done()
        await TerminalSession(router, "space0").say("!cancel")
        await training
        await second_worker(store, url, speak, seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("book", type=Path)
    parser.add_argument("--spaces", type=int, default=1000)
    parser.add_argument("--characters", type=int, default=50_000, help="of each space's corpus")
    parser.add_argument("--cache-mb", type=int, default=100, help="less than all the models, so that it is filled")
    parser.add_argument("--seconds", type=float, default=15, help="of each measurement")
    asyncio.run(main(parser.parse_args()))
