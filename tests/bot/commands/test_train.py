import asyncio

import pytest

from bot.gate import prepare
from bot.messages import Reply
from bot.platforms.slack.markup import DIALECT as SLACK
from core.store import keys
from core.store.store import Store
from tests.support import samples
from tests.support.samples import PLAY, SEQUEL


async def train(terminal, options="", corpus="farm", **files):
    return await terminal.post(
        f"!train {corpus} {options}", files={f"{name}.txt": data for name, data in files.items()}
    )


async def sources(terminal):
    return [row.split()[1] for row in (await terminal.post("!sources farm")).body.splitlines()[1:-1]]


async def test_the_report_gives_format_size_speakers_skips_and_what_to_try(terminal):
    rows = (await train(terminal, play=PLAY + b"\n(They go.)")).body.splitlines()
    assert rows[:3] == [
        "Trained farm: 90 lines, 1,710 words.",
        "play.txt: transcript, 90 lines. Skipped stage directions (1).",
        "Speakers, with their lines: Donkey 30, Lord Heron 30, Mole 30.",
    ]
    assert rows[3].startswith("Donkey: Today the ")
    assert rows[4] == "Try: !speak Donkey"


async def test_prose_becomes_one_voice_named_after_its_file(terminal):
    post = await train(terminal, corpus="", **{"My Diary": " ".join(samples.sentences("ink quill", 20))})
    assert "it became one voice: My-Diary" in post.body
    assert (await terminal.post("!speak my diary")).voice == "My-Diary"


async def test_the_same_lines_again_change_nothing(terminal):
    await train(terminal, play=PLAY)
    for again in (PLAY, PLAY.decode().replace("\n", "\r\n").encode("utf-16")):
        assert "nothing changed" in (await train(terminal, copy=again)).body
    assert "is gone" in (await terminal.post("!rollback farm")).body


async def test_the_same_file_read_another_way_takes_its_own_place(terminal):
    await train(terminal, play=PLAY)
    await train(terminal, "--format prose", play=PLAY)
    assert "1. play.txt: prose" in (await terminal.post("!sources farm")).body
    assert await sources(terminal) == ["play.txt:"]


async def test_another_file_of_the_same_name_is_added_beside_it(terminal):
    await train(terminal, play=PLAY)
    await train(terminal, play=SEQUEL)
    assert "2. play.txt (2)" in (await terminal.post("!sources farm")).body


async def test_replace_drops_the_rest_and_rollback_brings_the_same_lines_back(terminal):
    await train(terminal, play=PLAY)
    before = await terminal.post("!speak Mole --seed 3")
    await train(terminal, "--replace", sequel=SEQUEL)
    assert await sources(terminal) == ["sequel.txt:"]
    await terminal.post("!rollback farm")
    assert await terminal.post("!speak Mole --seed 3") == before


async def test_trainings_at_once_all_land(terminal):
    files = {f"part{n}": samples.script(300, **{f"Hen{'abcd'[n]}": f"egg{n} nest", "Fox": f"den{n}"}) for n in range(4)}
    assert all(post.ok for post in await asyncio.gather(*(train(terminal, **{n: d}) for n, d in files.items())))
    assert sorted(await sources(terminal)) == [f"{name}.txt:" for name in files]


@pytest.mark.parametrize("data", [b"", b" \n", bytes(range(256)) * 20, b"\x89PNG\r\n\x1a\n" + bytes(99)])
async def test_a_bad_file_is_refused_and_loses_nothing(terminal, data):
    await train(terminal, play=PLAY)
    post = await train(terminal, "--replace", sequel=SEQUEL, bad=data)
    assert (post.ok, post.body.split()[0]) == (False, "bad.txt")
    assert await sources(terminal) == ["play.txt:"]


async def test_one_bad_file_among_several_is_reported(terminal):
    post = await train(terminal, play=PLAY, bad=b"")
    assert post.ok
    assert "bad.txt is empty" in post.body


async def test_a_missing_file_is_named(terminal):
    assert "no file at nowhere/x.txt" in (await terminal.post("!train farm nowhere/x.txt")).body


async def test_an_upload_over_the_limit_is_refused(terminal, settings):
    settings.max_upload_mb = 1
    assert "over the limit of 1 MB" in (await train(terminal, big=b"a " * 600_000)).body


async def test_a_damaged_model_is_rebuilt_from_its_lines(terminal, stack):
    await train(terminal, play=PLAY)
    before, store = await terminal.post("!speak Mole --seed 3"), Store(stack.url)
    await terminal.post("!alias farm Donkey Ass")  # publishes a model that no worker has loaded yet
    store.redis.lset(keys.blob(store.catalog(terminal.space).require("farm").model), 0, b"rubbish")
    assert await terminal.post("!speak Mole --seed 3") == before


async def test_the_old_model_speaks_while_a_job_is_listed_and_more_are_capped(terminal, settings):
    await train(terminal, play=PLAY)
    settings.max_queued_jobs = 1
    slow = asyncio.create_task(train(terminal, long=samples.script(20_000, Yak="wool horn", Emu="beak leg")))
    while "train farm" not in (await terminal.post("!jobs")).body:
        assert not slow.done()
    assert "already has 1 job waiting" in (await terminal.post("!rollback farm")).body
    assert (await terminal.post("!speak Mole")).voice == "Mole"
    assert (await slow).ok
    assert (await terminal.post("!jobs")).body == "No jobs are running or waiting."


@pytest.mark.parametrize("name", ["shrek.txt", "notes.md", "your-lines.zip", "my.notes.md"])
async def test_a_file_name_copied_from_a_reply_can_be_forgotten(terminal, name):
    trained = await terminal.post("!train pond", files={name: "The heron went to the pond."})
    await terminal.post("!train pond", files={"other.txt": "The toad went home."})
    assert name in trained.text
    shown = prepare(Reply((await terminal.post("!sources pond")).body), SLACK).text
    (copied,) = (word.strip(":,") for word in shown.split() if name in word.replace("\u200b", ""))
    assert (await terminal.post(f"!forget pond {copied}")).ok
    assert name not in (await terminal.post("!sources pond")).text
