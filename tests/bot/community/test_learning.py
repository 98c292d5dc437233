import asyncio
import time

import pytest
from msgspec.structs import replace

from core.lines import Line
from core.store import keys
from tests.support.samples import PLAY
from tests.support.traces import assert_gone, in_memory
from worker.corpus import segments
from worker.corpus.building import Builder


async def lines(village, corpus="general"):
    return (await village.settled()).require(corpus).all_lines


async def test_learning_is_off_until_the_operator_turns_it_on(village, settings):
    settings.learn_from_chat = False
    refusal = await village.post("!learn on")
    assert not refusal.ok
    assert all(words in refusal.body for words in ("Developer Policy", "Slack", "BRAY_LEARN_FROM_CHAT"))
    assert village.announced == []


async def test_it_announces_once_reads_the_history_and_becomes_the_voice(learning):
    await learning.post("!learn on")
    ((channel, text),) = learning.announced
    assert (channel, "!privacy optout" in text) == ("general", True)
    assert await lines(learning) == 60
    assert (await learning.post("!speak", channel="garden")).voice == "general"
    assert "#general: channel, 60 lines" in (await learning.post("!sources general")).body


async def test_new_messages_are_spoken_within_seconds_with_nobody_waiting(learning, word):
    for place in ("pond", "mill", "market"):
        await learning.write(f"Today the {word} painted a barn near the {place}.")
    began = time.monotonic()
    while (await learning.post(f"!speak general {word}")).note:
        assert time.monotonic() - began < 20
        await asyncio.sleep(0.1)


@pytest.mark.parametrize("text", ["!play despacito", "t!rank", "?ban bob", "https://example.com/x", "```code```"])
async def test_commands_and_bare_links_are_not_learned(learning, text):
    await learning.write(text)
    assert await lines(learning) == 60


async def test_after_off_nothing_new_is_learned_but_deletions_count(learning):
    await learning.post("!learn off")
    await learning.write("Not this one.")
    old = learning.past["general"][0]
    await learning.listener.delete(learning.space, "general", {old.id: old.time})
    assert await lines(learning) == 59


async def test_an_edit_replaces_and_a_delete_removes(learning, stack, word):
    said = await learning.write(f"The {word}a is here.")
    await learning.settled()
    await learning.listener.edit(learning.space, "general", said._replace(text=f"The {word}b is here."))
    assert await lines(learning) == 61
    assert (in_memory(stack.url, f"{word}a"), bool(in_memory(stack.url, f"{word}b"))) == ([], True)
    await learning.listener.delete(learning.space, "general", {said.id: said.time})
    assert await lines(learning) == 60
    await assert_gone(stack, word)


async def test_a_deletion_that_overtakes_its_message_still_counts(learning):
    said = learning.said("Too quick.")
    await learning.listener.delete(learning.space, "general", {said.id: said.time})
    await learning.listener.add_message(learning.space, "general", said)
    assert await lines(learning) == 60


async def test_a_deleted_thread_or_channel_is_unlearned(learning):
    await learning.write("In a thread.", thread="t1")
    await learning.listener.delete_thread(learning.space, "general", "t1")
    assert await lines(learning) == 60
    del learning.infos["general"]
    await learning.listener.review(learning.space)
    assert (await learning.settled()).corpora == {}


@pytest.mark.parametrize("how", ["cancel", "restart"])
async def test_reading_history_stops_and_goes_on_without_repeats(village, how):
    village.remember("general", "kazoo banjo tuba", 950)
    whole, halfway = village.history, asyncio.Event()

    async def slowly(*arguments):
        async for page in whole(*arguments):
            yield page
            if page.bookmark == "300":
                halfway.set()
            await asyncio.sleep(0.5 if halfway.is_set() else 0)

    village.history = slowly
    reading = asyncio.create_task(village.post("!learn on"))
    await halfway.wait()
    assert "Reading the history: 300 messages" in (await village.post("!jobs")).body
    village.history = whole
    if how == "cancel":
        await village.post("!cancel")
        assert "To go on with the history" in (await reading).body
        await village.listener.review(village.space)
        assert 300 <= await lines(village) < 950
        await village.post("!learn on")
    else:
        reading.cancel()
        await asyncio.wait([reading])
        await village.listener.review(village.space)
        while "the history is read" not in (await village.post("!learn")).body:
            await asyncio.sleep(0.1)
    assert await lines(village) == 950


async def test_a_private_channel_speaks_only_in_itself_and_shares_no_corpus(learning, word):
    learning.remember("mods", word)
    assert "never shares" in (await learning.post("!learn on #mods general")).body
    assert "mods" not in (await learning.post("!learn on #mods")).body
    assert "never shares" in (await learning.post("!train mods", files={"play.txt": PLAY}, channel="mods")).body
    assert not (await learning.post("!share mods")).ok
    assert word in (await learning.post("!speak", channel="mods")).body
    assert "speaks only there" in (await learning.post("!speak mods")).body
    assert "mods" not in (await learning.post("!voices")).body + (await learning.post("!learn")).body


async def test_a_channel_that_turns_private_leaves_its_corpus_and_one_that_opens_is_heard(learning, word):
    learning.remember("garden", f"{word} rake spade")
    await learning.post("!learn on #garden general")
    assert not (await learning.post(f"!speak general {word}")).note
    for private in (True, False):
        learning.infos["garden"] = replace(learning.infos["garden"], private=private)
        await learning.listener.review(learning.space)
        await learning.settled()
        assert "is new to" in (await learning.post(f"!speak general {word}")).note
        assert (await learning.post("!speak garden")).ok is not private


async def test_messages_past_the_retention_go(learning, stack, word):
    learning.past["garden"].append(learning.said(f"An old {word}.", ago=3 * 24 * 3600))
    await learning.post("!learn on #garden general")
    assert await lines(learning) == 61
    await learning.post("!config retention 2")
    assert await lines(learning) == 60
    assert in_memory(stack.url, word) == []
    assert learning.store.redis.zscore(keys.EVENT_QUEUE, learning.space) > time.time()


async def test_files_and_channels_can_share_a_corpus(learning):
    await learning.post("!train general", files={"play.txt": PLAY})
    assert (await learning.post("!speak Mole")).voice == "Mole"
    await learning.post("!rollback general")
    assert await lines(learning) == 60
    await learning.post("!forget general #general")
    await learning.write("Nobody listens.")
    assert (await learning.settled()).corpora == {}


def test_the_work_for_a_line_does_not_grow_with_the_channel(monkeypatch):
    class Counting(Builder):
        built = 0

        def lines(self, blob):
            return blob

        def segment(self, lines):
            self.built += len(lines)
            return segments.Segment(lines, "", len(lines), 0, 0, 0, 0)

    monkeypatch.setattr(segments, "TAIL", 10)
    monkeypatch.setattr(segments, "LARGEST", 1000)
    builder, held, costs = Counting(None), (), []
    for number in range(20_000):
        held = segments.appended(held, [Line(str(number))], builder)
        costs.append(builder.built)
    assert [line.text for segment in held for line in segment.blob] == [str(number) for number in range(20_000)]
    assert max(segment.lines for segment in held) <= 1000
    assert len(held) < 45
    assert costs[-1] - costs[-5000] < 1.1 * costs[4999]


async def test_the_terminal_announces_learning_to_whoever_asked(terminal):
    assert "You have asked me to learn" in (await terminal.post("!learn on")).body
