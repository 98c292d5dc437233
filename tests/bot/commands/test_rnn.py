import asyncio
import re

import psutil
import pytest

from bot.connection import connect
from bot.processes.local_redis import local_redis
from bot.routing.router import Router
from core.store.store import Store
from tests.support import samples
from tests.support.discord_driver import DiscordDriver
from tests.support.processes import wait_for
from tests.support.slack_driver import SlackDriver
from tests.support.terminal_driver import TerminalDriver

PLAY = {"play.txt": samples.script(100, Donkey="comet planet rocket", Mole="shovel tunnel lantern")}
LONG = {"long.txt": samples.script(8000, Yak="wool horn hoof hill", Emu="beak leg egg sand")}
QUICK = "!train farm --engine rnn --minutes 0.02"


async def until(terminal, command, pattern):
    while not (found := re.search(pattern, (await terminal.post(command)).body)):
        await asyncio.sleep(0.05)
    return found


@pytest.mark.parametrize("driver", [TerminalDriver, DiscordDriver, SlackDriver])
async def test_train_then_speak_and_see_the_curve_again(driver, router, settings, take_jobs):
    async with driver(router, settings) as chat:
        finish = await chat.say(QUICK, files=PLAY)
        assert re.search(r"n-gram [\d.]+, RNN [\d.]+, the two mixed [\d.]+", finish.text)
        assert finish.files["curve.png"].startswith(b"\x89PNG")
        assert len(chat.posts) == 1
        # The build and its sample line, then the report and its sample line. Progress is read from Redis.
        assert take_jobs() == ["Train build done", "Speak speak done", "GetStats tools done", "Speak rnn-speak done"]
        assert (await chat.say("!stats farm")).files == finish.files
        take_jobs()
        # The RNN ranks Markov's line among its own, and which wins depends on how far a timed training got.
        for seed in range(1, 31):
            line = await chat.say(f"!speak Donkey --seed {seed} --engine rnn")
            assert take_jobs() == ["Speak speak done", "Speak rnn-speak done"]
            markov = await chat.say(f"!speak Donkey --seed {seed} --engine markov")
            assert take_jobs() == ["Speak speak done"]
            assert (line.voice, "\n" in line.text) == ("Donkey", False)
            if line != markov:
                break
        assert line != markov
        default = line if "speaks by default" in finish.text else markov
        assert await chat.say(f"!speak Donkey --seed {seed}") == default
        take_jobs()
        await chat.say("!scene Donkey Mole --turns 6 --engine rnn")
        assert take_jobs() == ["FindCast speak done", *["Speak rnn-speak done"] * 6]


async def test_added_text_keeps_the_rnn_and_removed_text_takes_it_away(terminal):
    await terminal.post(QUICK, files=PLAY)
    await terminal.post("!train farm", files={"sequel.txt": samples.SEQUEL})
    await terminal.post("!rename farm meadow")
    assert (await terminal.post("!speak Otter --engine rnn")).note == ""
    assert "Text has been added since" in (await terminal.post("!stats")).body
    assert "so that went too. A new one is queued" in (await terminal.post("!forget meadow play.txt")).body
    assert "no RNN yet" in (await terminal.post("!speak Otter --engine rnn")).note
    await until(terminal, "!jobs", "No jobs")
    assert (await terminal.post("!speak Otter --engine rnn")).note == ""


async def test_too_little_text_still_gives_a_markov_model(terminal):
    assert (
        "An RNN needs 1,000 words"
        in (await terminal.post(QUICK, files={"a.txt": samples.script(5, A_hen="a", B_hen="b")})).body
    )
    assert (await terminal.post("!speak")).voice == "farm"


@pytest.mark.parametrize("stop", ["!cancel", "!forget farm --yes"])
async def test_markov_speaks_meanwhile_and_a_stopped_training_publishes_nothing(terminal, stack, stop):
    training = asyncio.create_task(terminal.post("!train farm --engine rnn", files=LONG))
    await until(terminal, "!jobs", "RNN of farm: Training the RNN on")
    again = asyncio.create_task(terminal.post("!train farm --engine rnn"))
    await asyncio.to_thread(wait_for, lambda: len(Store(stack.url).catalog(terminal.space).applied) == 2)
    assert (await terminal.post("!speak Yak")).voice == "Yak"
    await until(terminal, "!jobs", r"\AJob \w+, RNN of farm[^\n]*\Z")  # the second has joined the first
    assert (await terminal.post(stop)).ok
    assert ["cancelled" in post.body for post in await asyncio.gather(training, again)] == [True, True]
    catalog = Store(stack.url).catalog(terminal.space)
    assert (catalog.trainings, catalog.trained_models) == ({}, {})


async def test_spaces_take_turns_and_a_killed_worker_resumes_from_its_checkpoint(terminal, router, settings, stack):
    store, other = Store(stack.url), TerminalDriver(router, settings)
    long = asyncio.create_task(terminal.post("!train farm --engine rnn --minutes 0.6", files=LONG))
    await until(terminal, "!jobs", "Training the RNN")
    assert "RNN: trained" in (await other.post(QUICK, files=PLAY)).body
    assert store.catalog(terminal.space).trainings["farm"].checkpoint
    await until(terminal, "!jobs", r"Training the RNN on .* left. Perplexity: \d+ train, \d+ validation")
    (worker,) = [child for child in psutil.Process().children() if child.cmdline()[-1:] == ["rnn-train"]]
    worker.kill()
    await asyncio.to_thread(wait_for, lambda: store.catalog(terminal.space).trainings["farm"].attempts == 2)
    resumed = await until(terminal, "!jobs", "Training the RNN on .*")
    assert "Perplexity" in resumed[0]
    assert "RNN: trained" in (await long).body


async def test_with_the_rnn_machine_asleep_markov_answers_and_training_waits(host, settings):
    (host.folder / "play.txt").write_bytes(PLAY["play.txt"])
    await asyncio.to_thread(host.chat, f"{QUICK} play.txt")
    host.start("worker", "--queues", "speak,build")
    with local_redis(host.folder / "data") as url:
        async with connect(settings, url) as services:
            terminal = TerminalDriver(Router(services), settings)
            terminal.space = "local"
            while (
                await services.store.jobs.alive("rnn-train")
                or await services.store.jobs.alive("rnn-speak")
                or not await services.store.jobs.alive("build")
            ):
                await asyncio.sleep(0.1)
            assert "No RNN worker answered" in (await terminal.post("!speak Mole --engine rnn")).note
            assert "the training waits" in (await terminal.post(QUICK)).body
            assert "Waiting for an RNN worker" in (await terminal.post("!jobs")).body
            host.start("worker", "--queues", "rnn-train")
            await until(terminal, "!jobs", "No jobs")
