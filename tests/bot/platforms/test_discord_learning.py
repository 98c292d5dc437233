"""Which of Discord's channels are private, and what is learned and unlearned in them."""

import asyncio
import time

import pytest
from redis import RedisError

from bot.channel_source import ChannelMessage
from bot.events import wait_for_event
from bot.platforms.discord import background, history, servers
from core.corpora.channels import ChannelInfo
from core.errors import Refusal
from core.store.store import Store
from tests.support import samples
from tests.support.discord.standin import StandIn
from tests.support.discord.world import THREAD, Channel
from tests.support.discord_driver import DiscordDriver, until
from tests.support.traces import in_memory

CHANNEL, MESSAGES = "GET /channels/{channel}", "GET /channels/{channel}/messages"


@pytest.fixture
async def bray(router, settings):
    async with DiscordDriver(router, settings) as driver:
        driver.channel_source = router.services.channel_source(driver.space)
        yield driver


@pytest.fixture
def learned(bray, router, stack):
    """The learned channels, by name."""

    async def channels():
        await wait_for_event(router.services, bray.space)
        corpora = Store(stack.url).catalog(bray.space).corpora.values()
        found = {one.info.id: one for corpus in corpora for one in corpus.channels}
        names = {channel.id: name for name, channel in bray.world.channels.items()}
        return {names.get(id, id): one for id, one in found.items()}

    return channels


async def channel_info(bray, name):
    return await bray.channel_source.channel_info(bray.space, bray.world.channels[name].id)


def pages(bray, name="general", bookmark="", before=None):
    return bray.channel_source.history(bray.space, bray.world.channels[name].id, before or time.time() + 1, bookmark)


def texts(some):
    return sorted(said.text for page in some for said in page.said)


def archive_thread(bray, number):
    thread = Channel(
        f"old-{number}", THREAD, bray.world.channels["general"], archived=f"2025-01-01T00:00:00.{number:06}"
    )
    bray.world.channels[thread.name] = thread
    thread.archived += "+00:00"
    return thread


async def test_a_channel_is_private_if_any_person_may_be_kept_from_reading_it(bray):
    roles, users = bray.world.roles, bray.world.users
    for name, who, permission, private in [
        ("mods", roles["@everyone"], "view_channel", True),
        ("mods", roles["@everyone"], "read_message_history", True),
        ("mods", roles["@everyone"], "send_messages", False),
        ("mods", roles["@everyone"], "connect", False),
        ("voice", roles["@everyone"], "connect", True),
        ("voice", roles["trainers"], "connect", True),
        ("forum", roles["trainers"], "view_channel", True),
        ("mods", roles["trainers"], "send_messages", False),
        ("mods", roles["Bray"], "read_message_history", False),
        ("mods", users["bob"], "view_channel", True),
        ("mods", bray.world.bray, "view_channel", True),
    ]:
        channel = bray.world.channels[name]
        channel.denied.clear()
        await bray.dealt_with(bray.discord.deny(who, channel, permission))
        assert (await channel_info(bray, name)).private == private, (name, who.name, permission)
    assert [(await channel_info(bray, name)).private for name in ("thread", "huddle", "post")] == [False, True, True]
    assert bray.discord.wire.rejections == []


async def test_where_only_a_verified_role_sees_anything_every_channel_is_private(bray, learned):
    await bray.say("!learn on")
    everyone = bray.world.roles["@everyone"]
    bray.world.roles["trainers"].permissions, everyone.permissions = everyone.permissions, 0
    await bray.dealt_with(bray.discord.role_changed(everyone))
    assert (await learned())["general"].info.private


async def test_an_age_restricted_channels_voice_is_neither_heard_nor_offered_elsewhere(bray, word):
    mods = bray.world.channels["mods"]
    mods.nsfw = True
    await bray.dealt_with(bray.discord.channel_changed(mods))
    for text in samples.sentences(f"{word} gavel", 40):
        bray.remember(text, channel="mods")
    assert "only in that channel" in (await bray.say("!learn on", channel="mods")).text
    assert word in (await bray.say("!speak mods --count 9", channel="mods")).text
    assert word not in (await bray.say("!speak mods/ --count 9")).text
    assert await bray.complete("speak", "voice", "mods", channel="mods") != []
    assert await bray.complete("speak", "voice", "mods") == []


async def test_a_channel_out_of_reach_is_private_and_only_a_deleted_one_is_forgotten(bray, learned, stack, word):
    mods = bray.world.channels["mods"]
    bray.remember(f"Mind the {word}.", channel="mods")
    await bray.say("!learn on", channel="mods")
    await bray.dealt_with(bray.discord.deny(bray.world.bray, mods, "view_channel"))
    assert (await learned())["mods"].info == ChannelInfo(mods.id, mods.id, private=True)
    bray.discord.wire.fail(CHANNEL, 503)
    await bray.dealt_with(bray.discord.deny(bray.world.bray, mods))
    assert ((await learned())["mods"].lines, bray.discord.wire.rejections) == (1, [503])
    await bray.dealt_with(bray.discord.delete_channel(mods))
    assert (await learned(), in_memory(stack.url, word)) == ({}, [])


async def test_an_outage_makes_nothing_private_and_hides_no_deletion(bray, learned):
    for channel in ("general", "mods"):
        await bray.say("!learn on", channel=channel)
    await bray.dealt_with(bray.discord.set_available(False))
    assert [one.info.private for one in (await learned()).values()] == [False, False]
    del bray.world.channels["mods"]
    await bray.dealt_with(bray.discord.set_available(True))
    assert {name: one.info.private for name, one in (await learned()).items()} == {"general": False}


async def test_a_change_that_had_no_event_is_found_by_the_next_round(bray, learned, monkeypatch):
    await bray.say("!learn on")
    monkeypatch.setattr(servers, "REVIEW_SECONDS", 0.05)
    await bray.restart()
    bray.world.channels["general"].nsfw = True
    async with asyncio.timeout(30):
        while not (await learned())["general"].info.private:
            await asyncio.sleep(0.02)
    await bray.write("The cache still calls it public.")
    assert (await learned())["general"].info.private


async def test_a_change_of_audience_outwaits_an_outage_of_redis(bray, learned, router, monkeypatch):
    await bray.say("!learn on")
    failures, review = [RedisError()], router.listener.review

    async def flaky(space):
        if failures:
            raise failures.pop()
        await review(space)

    monkeypatch.setattr(background, "_RETRY_SECONDS", 0)
    monkeypatch.setattr(router.listener, "review", flaky)
    await bray.set_private("general")
    assert (failures, (await learned())["general"].info.private) == ([], True)


async def test_forums_and_voice_chats_are_learned_and_private_threads_never(bray, learned):
    bray.world.channels["forum"].tags.append("7")
    await bray.dealt_with(bray.discord.channel_changed(bray.world.channels["forum"]))
    places = ("post", "voice", "huddle", "thread")
    for channel in places:
        bray.remember("Said long ago.", channel=channel)
    for channel in ("post", "voice", "huddle"):
        assert "the history is read" in (await bray.say("!learn on", channel=channel)).text
    announced = [post.channel for post in bray.world.posts if "privacy optout" in post.content]
    assert [(channel.parent or channel).name for channel in announced] == ["forum", "voice", "general"]
    bray.discord.wire.requests.clear()
    for channel in places:
        await bray.write("Said just now.", channel=channel)
    assert {name: one.lines for name, one in (await learned()).items()} == {"forum": 2, "voice": 2, "general": 2}
    assert (bray.discord.wire.requests, bray.discord.wire.rejections) == ([], [])


async def test_what_is_deleted_in_or_with_a_thread_is_unlearned(bray, learned):
    first = bray.remember("This begins a thread.")
    for text in ("It goes on.", "And on."):
        bray.remember(text, thread=first)
    old = archive_thread(bray, 1)
    archived = [bray.remember(f"Put away, number {number}.", channel=old.name) for number in range(2)]
    await bray.say("!learn on")
    counts = [(await learned())["general"].lines]
    for action in (
        lambda: bray.discord.delete(archived[0]),
        lambda: bray.discord.wire.fail(CHANNEL, 503) or bray.discord.delete(archived[1]),
        lambda: bray.discord.delete(first),  # Discord keeps the thread
        lambda: bray.discord.delete_channel(bray.world.channel(first)),
    ):
        await bray.dealt_with(action())
        counts.append((await learned())["general"].lines)
    assert counts == [5, 4, 3, 2, 0]


async def test_the_listener_is_told_in_order_and_no_answer_waits_for_it(bray, router, monkeypatch):
    told, free = [], asyncio.Event()

    async def add_message(space, channel, said):
        await free.wait()
        told.append(said)

    async def edit(space, channel, said):
        told.append(said)

    monkeypatch.setattr(router.listener, "add_message", add_message)
    monkeypatch.setattr(router.listener, "edit", edit)
    ann, general = bray.world.users["ann"], bray.world.channels["general"]
    id = await bray.discord.message(ann, general, "!speak Donkey")
    await bray.discord.update(id, embeds=[{"title": "A link's preview"}])
    await bray.discord.update(id, content="Changed.", edited_timestamp="2027-01-01T00:00:00+00:00")
    await until(lambda: bray.posts)
    free.set()
    await bray.idle()
    written = pytest.approx(((int(id) >> 22) + 1420070400000) / 1000, abs=1e-3)
    assert told == [
        ChannelMessage(id, ann.id, "!speak Donkey", written),
        ChannelMessage(id, ann.id, "Changed.", written, edited=True),
    ]


async def test_history_resumes_from_every_bookmark_while_threads_come_and_go(bray, monkeypatch):
    monkeypatch.setattr(history, "_PAGE", 3)
    monkeypatch.setattr(history, "_THREADS_AT_ONCE", 2)
    threads = [archive_thread(bray, number) for number in (3, 1, 5, 2)]
    sizes = dict(zip(["general", "thread", *(thread.name for thread in threads)], (6, 4, 1, 0, 3, 1), strict=True))
    written = [f"{name} {number}" for name, size in sizes.items() for number in range(size)]
    for text in written:
        bray.remember(text, channel=text.split()[0])
    before = time.time() + 1
    whole = [page async for page in pages(bray, before=before)]
    assert texts(whole) == sorted(written)
    assert len({page.bookmark for page in whole}) == len(whole)
    threads[2].archived, bray.world.channels["thread"].archived = None, "2026-01-01T00:00:00+00:00"
    for read, page in enumerate(whole[:-1], 1):
        assert [later async for later in pages(bray, bookmark=page.bookmark, before=before)] == whole[read:]


async def test_history_takes_every_archived_thread_and_obeys_the_rate_limit(bray):
    for number in range(1, 106):
        bray.remember(f"Thread {number}.", channel=archive_thread(bray, number).name)
    bray.discord.wire.fail(MESSAGES, 429, retry_after=0.05)
    assert len(texts([page async for page in pages(bray)])) == 105
    assert texts([page async for page in pages(bray, before=time.time() - 60)]) == []
    assert bray.discord.wire.rejections == [429]


async def test_a_permission_lost_midway_is_named_and_is_no_end_of_the_history(bray):
    for number in range(150):
        bray.remember(f"Line {number}.")
    reading = pages(bray)
    await anext(reading)
    bray.discord.wire.delays[MESSAGES] = 0.05
    second = asyncio.ensure_future(anext(reading))
    await bray.discord.deny(bray.world.bray, bray.world.channels["general"], "read_message_history")
    with pytest.raises(Refusal, match="Read Message History permission in #general"):
        await second


async def test_a_history_that_discord_broke_off_goes_on_after_a_restart(bray, learned):
    bray.remember("Said long ago.")
    bray.discord.wire.fail(MESSAGES, 503)
    assert "stopped giving me the history of #general" in (await bray.say("!learn on")).text
    await bray.restart()
    async with asyncio.timeout(30):
        while (await learned())["general"].unread:
            await asyncio.sleep(0.02)
    assert (await learned())["general"].lines == 1


async def test_learning_is_refused_with_the_reason_and_leaves_nothing(bray, learned):
    for channel, permission, reason in [
        ("mods", "read_message_history", "Read Message History permission in #mods"),
        ("mods", "send_messages", "Send Messages permission in #mods"),
        ("mods", "view_channel", "View Channel permission in that channel"),
        ("voice", "connect", "Connect permission in #voice"),
    ]:
        await bray.discord.deny(bray.world.bray, bray.world.channels[channel], permission)
        assert reason in (await bray.say(f"!learn on {bray.mention('#' + channel)}")).text
    assert "A thread is learned with" in (await bray.say(f"!learn on {bray.mention('#huddle')}")).text
    for other in ("<#7>", "<#x>", f"<#{'9' * 1900}>"):
        assert "no text, voice or forum channel" in (await bray.say(f"!learn on {other}")).text
    assert (await learned(), bray.discord.wire.rejections) == ({}, [])


async def test_without_the_intent_learning_is_refused(router, settings):
    async with StandIn() as discord:
        discord.message_content = False
        async with DiscordDriver(router, settings, discord) as bray:
            await bray.idle()
            assert "without the Message Content intent" in (await bray.slash("learn", {"switch": "on"})).text
