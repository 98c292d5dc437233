import asyncio
import logging
import re
import urllib.request

import psutil
import pytest

from bot.dispatch import workers
from bot.dispatch.sender import Sender
from bot.metrics import serving_metrics
from bot.platforms.terminal.session import TerminalSession
from core.jobs import SPEAK
from core.jobs.envelopes import JobEnvelope
from tests.support.discord_driver import DiscordDriver
from tests.support.processes import free_port, wait_for


@pytest.fixture
def speak_worker(stack):
    (worker,) = [child for child in psutil.Process().children() if child.cmdline()[-1:] == [SPEAK]]
    yield worker
    worker.resume()


async def test_one_spaces_flood_waits_behind_its_own_requests_only(router, terminal, speak_worker, monkeypatch):
    queued, send = {}, Sender.send  # the space of each job sent, by id, in the order that the worker will take them

    async def record(sender, queue, id, envelope):
        await send(sender, queue, id, envelope)
        queued[id] = router.services.store.codec.load(envelope, JobEnvelope).job.origin.space

    monkeypatch.setattr(Sender, "send", record)
    speak_worker.suspend()
    flood = [asyncio.create_task(TerminalSession(router, "flood").say("!speak --count 5")) for _ in range(300)]
    await asyncio.to_thread(wait_for, lambda: len(router.services.workers._pending) == len(flood))
    other = asyncio.create_task(terminal.post("!speak"))
    await asyncio.to_thread(wait_for, lambda: terminal.space in list(queued.values()))
    assert list(queued.values()) == ["flood", "flood", terminal.space]
    speak_worker.resume()
    assert (await other).ok
    assert all(post.ok for post in await asyncio.gather(*flood))


async def test_a_request_that_waits_too_long_expires_with_a_message(terminal, speak_worker, monkeypatch):
    monkeypatch.setattr(workers, "EXPIRY_SECONDS", 0.5)
    speak_worker.suspend()
    assert "waited too long" in (await terminal.post("!speak")).body
    speak_worker.resume()
    monkeypatch.undo()
    assert (await terminal.post("!speak")).ok


async def test_the_log_has_a_reference_for_each_request_and_no_words(router, settings, caplog, word):
    caplog.set_level(logging.INFO, "bot")
    async with DiscordDriver(router, settings) as discord:
        await discord.say(f"!speak Cat {word}")
        await discord.say(f"!voices {word}")
    assert re.findall(r"Request \w{12}: (\w+) in discord:\d+, (\w+)", caplog.text) == [
        ("speak", "ok"),
        ("voices", "refused"),
    ]
    assert word not in caplog.text


async def test_metrics_show_queues_latency_cache_and_jobs(router, terminal, stack):
    port = free_port()
    with serving_metrics(router, stack.url, "127.0.0.1", port):
        await terminal.post("!speak")
        page = (await asyncio.to_thread(urllib.request.urlopen, f"http://127.0.0.1:{port}/metrics")).read().decode()
    for row in (
        'bray_queue_depth{queue="speak"} 0.0',
        'bray_request_seconds_count{command="speak",outcome="ok"} 1.0',
        'bray_jobs_total{kind="Speak",outcome="done",queue="speak"} 1.0',
        'bray_cache_bytes{queue="speak",worker="',
    ):
        assert row in page
