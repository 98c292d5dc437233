import asyncio
import time

import pytest
from msgspec.structs import replace

from core.store import keys
from tests.support import samples
from tests.support.processes import wait_for
from tests.support.traces import assert_gone, in_memory


async def test_forget_leaves_no_trace_even_in_the_audit(terminal, stack, word):
    await terminal.post("!train farm", files={"a.txt": samples.script(Yak=word, Emu="b")})
    await terminal.post("!train farm", files={"b.txt": samples.PLAY})
    await terminal.post(f"!speak Yak {word}")
    await terminal.post("!forget farm a.txt")
    await assert_gone(stack, word)
    assert "speak → Yak" in (await terminal.post("!audit")).body


@pytest.mark.parametrize("purge", ["@raider", "--since 10m", "10m", "#general @raider --since 2020-01-01"])
async def test_a_raid_is_purged_by_author_or_by_time(learning, stack, word, purge):
    for number in range(5):
        await learning.write(f"Buy {word} number {number}.", user="raider")
    late = learning.said(f"Late word of more {word}.", user="raider")
    assert "unlearned 5 lines" in (await learning.post(f"!purge {purge}")).body
    assert in_memory(stack.url, word) == []
    await learning.listener.add_message(learning.space, "general", late)
    await learning.write("Peace again.")
    assert (await learning.settled()).require("general").all_lines == 61


@pytest.mark.parametrize("typed", ["", "#general", "--since yesterdayish", "--since 1h --until 2h"])
async def test_an_unclear_purge_removes_nothing(learning, typed):
    assert not (await learning.post(f"!purge {typed}")).ok
    assert (await learning.settled()).require("general").all_lines == 60


async def test_an_rnn_goes_at_once_for_an_erasure_and_within_a_day_for_one_deletion(village, stack, word):
    def catalog():
        return village.store.catalog(village.space)

    said = village.remember("general", "kazoo banjo tuba")
    village.remember("general", f"{word} fiddle", user="bob")
    await village.post("!learn on")
    assert "RNN" in (await village.post("!train general --minutes 0.01")).body
    newer = await village.write("The network never saw this.")
    await village.listener.delete(village.space, "general", {newer.id: newer.time})
    assert (await village.settled()).trained_models["general"].due is None
    await village.listener.delete(village.space, "general", {said[0].id: said[0].time})
    first = (await village.settled()).trained_models["general"]
    assert first.due == pytest.approx(time.time() + 24 * 3600, abs=60)

    await village.post("!privacy erase", user="bob")
    assert in_memory(stack.url, word) == []
    second = await asyncio.to_thread(wait_for, lambda: catalog().trained_models.get("general"))
    assert (second.id != first.id, second.due) == (True, None)
    await assert_gone(stack, word)

    village.store.update(village.space, lambda catalog: catalog.trained_models.update(general=replace(second, due=1)))
    assert (await village.settled()).trained_models.get("general") != second


async def test_a_training_under_way_starts_again_without_erased_text(village, stack, word):
    village.remember("general", "kazoo banjo tuba", 900)
    village.remember("general", f"{word} fiddle", 900, user="bob")
    await village.post("!learn on")
    training = asyncio.create_task(village.post("!train general --minutes 1"))
    while "Training the RNN" not in (await village.post("!jobs")).body:
        await asyncio.sleep(0.05)
    await village.post("!privacy erase", user="bob")
    assert "cancelled or replaced" in (await training).body
    assert in_memory(stack.url, word) == []
    assert "RNN of general" in (await village.post("!jobs")).body
    await village.post("!cancel")


async def test_a_space_that_removed_bray_is_wiped_after_the_grace_unless_it_returns(learning, router, stack, word):
    redis, space = learning.store.redis, learning.space
    await learning.write(f"My {word}.")
    await learning.post("!block turnip")
    await router.presence.sync_spaces("village", [space])
    await router.presence.sync_spaces("village", [])
    assert float(redis.get(keys.leaving(space))) == pytest.approx(time.time() + 7 * 24 * 3600, abs=60)
    assert (await learning.settled()).corpora
    await router.presence.arrive(space)
    assert not redis.exists(keys.leaving(space))

    await router.services.store.platforms.leave(space, time.time())
    await asyncio.to_thread(wait_for, lambda: not redis.exists(keys.catalog(space)))
    await assert_gone(stack, word)
    assert {keys.kind(key.decode()) for key in redis.scan_iter(f"*{space}*")} <= {"ledger", "jobs", "turn"}


@pytest.mark.parametrize(
    ("purge", "count"),
    [("+44 7700 900123", 10), ("(+44) 7700-900123", 10), ("447700900123", 10), ("--since 2020-01-01", 20)],
)
async def test_an_export_is_purged_by_phone_number_or_by_time(terminal, purge, count):
    names = ["+44 7700 900123", "Ann Lee"]
    export = "".join(f"01/03/2026, 09:{n + 10} - {names[n % 2]}: The pond is open.\n" for n in range(20))
    await terminal.post("!train family", files={"chat.txt": export})
    assert f"unlearned {count} lines" in (await terminal.post(f"!purge {purge}")).body


async def test_a_purge_that_matches_no_line_still_drops_the_words_given_to_commands(learning, word):
    await learning.post(f"!speak Donkey {word}")
    assert word in (await learning.post("!audit")).body
    await learning.post("!purge @nobody")
    assert word not in (await learning.post("!audit")).body
