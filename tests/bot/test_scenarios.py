"""Faults that users met in bots like this one, on both platforms. docs/architecture.md says where the others are."""

import re

import pytest

from bot.events import wait_for_event
from core.store import keys
from core.store.store import Store
from tests.support import samples
from tests.support.discord_driver import DiscordDriver
from tests.support.slack_driver import SlackDriver
from tests.support.traces import in_memory

BOB = {"user": "bob", "admin": False}


@pytest.fixture(params=[DiscordDriver, SlackDriver])
async def chat(request, router, settings):
    async with request.param(router, settings) as driver:
        yield driver


@pytest.fixture
def learned(chat, router, stack):
    async def count():
        await wait_for_event(router.services, chat.space)
        return sum(corpus.all_lines for corpus in Store(stack.url).catalog(chat.space).corpora.values())

    return count


def remember(chat, nouns, count=40, **where):
    return [chat.remember(text, **where) for text in samples.sentences(nouns, count)]


async def test_learning_is_announced_and_takes_threads_but_no_bots_or_commands(chat, learned):
    first, *_ = remember(chat, "kazoo banjo tuba", 230)
    chat.remember("Said in a thread.", thread=first)
    chat.remember("Build 17 passed.", bot=True)
    chat.remember("!speak Donkey")
    assert "the history is read" in (await chat.say("!learn on")).text
    assert "!privacy optout" in chat.posts[0].text
    assert await learned() == 231
    await chat.write("Said just now.")
    await chat.write("And in the thread.", thread=first)
    await chat.write("Build 18 passed.", bot=True)
    await chat.write("Said elsewhere.", channel="mods")
    await chat.say(f"{chat.mention('@bray')} speak Donkey")
    assert await learned() == 233


async def test_nothing_is_stored_from_someone_who_opted_out(chat, learned, stack, word):
    chat.remember(f"An old {word}.", user="bob")
    await chat.say("!privacy optout", **BOB)
    await chat.say("!learn on")
    await chat.write(f"A new {word}.", user="bob")
    assert (await learned(), in_memory(stack.url, word)) == (0, [])


async def test_edits_count_and_a_bulk_delete_is_unlearned_even_after_a_restart(chat, learned, stack, word):
    await chat.say("!learn on")
    typo = await chat.write(f"Helo {word}.")
    spam = [await chat.write(f"Buy {word} number {number}.", user="bob") for number in range(3)]
    assert await learned() == 4
    await chat.restart()
    await chat.edit(typo, "Hello there.")
    await chat.delete(*spam)
    assert (await learned(), in_memory(stack.url, word)) == (1, [])


async def test_a_word_seen_only_in_a_private_channel_stays_there_also_if_that_came_later(chat, learned, word):
    remember(chat, "kazoo banjo tuba")
    remember(chat, f"{word} gavel", channel="mods")
    await chat.say("!learn on")
    await chat.say("!learn on general", channel="mods")
    assert "is new to" not in (await chat.say(f"!speak general {word}")).text
    await chat.set_private("mods")
    await learned()
    assert word in (await chat.say("!speak mods --count 9", channel="mods")).text
    await chat.say(f"!speak mods {word}", channel="mods")
    before, near = len(chat.posts), word[:-1] + "x"
    for voice in ("", "general", "mods", "mods/"):
        for command in ("speak {} --count 20", "predict {} the", "spin {} the gavel lost a tuba --rate 1", "stats {}"):
            await chat.say("!" + command.format(voice))
        await chat.say(f"!similar {voice} gavel {near}")
    for text in ("!scene mods general", "!voices", "!audit", "!learn", f"{chat.mention('@bray')} gavel please now"):
        await chat.say(text)
    assert [post.text for post in chat.posts[before:] if word in post.text] == []


async def test_a_mention_or_a_reply_is_answered_on_topic_in_the_right_voice_and_is_no_echo(chat):
    await chat.say("!train farm", files={"play.txt": samples.PLAY})
    said = samples.sentences("teapot saucer spoon", 1)[0]
    answer = await chat.say(f"{chat.mention('@bray')} {said}")
    assert (answer.voice, answer.text != said) == ("farm", True)
    assert "lantern" in (await chat.say(f"Ask {chat.mention('@bray')} about the lantern")).text
    assert await chat.say("@here is anybody there?") is None
    await chat.say("!speak Mole")
    answer = await chat.reply("Which tunnel?", user="bob")
    assert (answer.voice, "tunnel" in answer.text) == ("Mole", True)


async def test_chatter_takes_any_chance_by_channel_keeps_its_gap_and_ignores_bots(chat):
    assert await chat.say("Nice weather.") is None
    assert "0.2% here" in (await chat.say("!config chatter 0.2")).text
    await chat.say("!config chatter 100")
    before = len(chat.posts)
    await chat.write("Beep.", bot=True)
    await chat.write("Nice weather.", channel="mods")
    assert len(chat.posts) == before
    assert [bool(await chat.say("Nice weather.")) for _ in range(3)] == [True, False, False]


async def test_a_mute_is_silent(chat):
    await chat.say("!mute")
    assert await chat.say("!speak", **BOB) is None
    await chat.say("!unmute")
    assert await chat.say("!speak", **BOB)


async def test_a_member_gets_their_lines_privately_and_is_imitated_only_by_consent(chat, word):
    remember(chat, f"{word} fiddle", user="bob")
    await chat.say("!learn on")
    await chat.say("!privacy export", **BOB)
    (data,) = (data for seen in chat.privately["bob"] for data in seen.files.values())
    assert len(data.splitlines()) == 40
    assert not any(post.files for post in chat.posts)
    bob = chat.mention("@bob")
    assert "!privacy voice on" in (await chat.say(f"!speak {bob}")).text
    await chat.say("!privacy voice on", **BOB)
    assert re.fullmatch(r"(?i)bob \(imitation\)", (await chat.say(f"!speak {bob}")).voice)
    assert "no words in a member's mouth" in (await chat.say(f"!speak {bob} I resign")).text
    assert "Asked by" in (await chat.say(f"!scene {bob} Donkey")).text
    assert chat.pings == []


async def test_the_asker_or_a_moderator_removes_a_post_in_one_action(chat):
    for presser, removed in (({"user": "bob"}, False), ({"user": "ann"}, True), ({"user": "bob", "admin": True}, True)):
        await chat.say("!speak Donkey", user="ann", admin=False)
        before = len(chat.posts)
        await chat.press_remove(**presser)
        assert len(chat.posts) == before - removed


async def test_removal_starts_the_grace_period_and_an_outage_does_not(chat, stack):
    redis = Store(stack.url).redis
    await chat.outage()
    assert not redis.exists(keys.leaving(chat.space))
    await chat.kick()
    assert redis.exists(keys.leaving(chat.space))


async def test_an_unknown_word_and_a_tiny_corpus_still_get_a_line_or_a_next_step(chat):
    assert "is new to" in (await chat.say("!speak Donkey xyzzy")).text
    assert "is empty" in (await chat.say("!train none", files={"a.txt": b" "})).text
    await chat.say("!train one", files={"a.txt": b"Only this one line is here for me to learn."})
    assert "Add more with !train" in (await chat.say("!speak one")).text
    await chat.say("!learn on")
    assert "has no lines yet" in (await chat.say("!speak general")).text
