"""Missing permissions, pings and logs."""

import logging
from dataclasses import replace

import pytest

from bot.messages import File, Reply
from bot.platforms.discord import outgoing
from tests.support.discord_driver import DiscordDriver
from tests.support.driver import Seen
from tests.support.scripts import script, show

PINGS = "@everyone @here <@1> <@!2> <@&3>"


@pytest.fixture
async def bray(router, settings):
    async with DiscordDriver(router, settings) as driver:
        yield driver


async def deny(bray, *permissions):
    await bray.discord.deny(bray.world.bray, bray.world.channels["general"], *permissions)


def needs(permission, channel):
    return f"I need the {permission} permission in #{channel} of Bremen. Ask an admin to give it to me."


@pytest.mark.parametrize(
    ("permission", "name", "channel"),
    [
        ("send_messages", "Send Messages", "general"),
        ("send_messages_in_threads", "Send Messages in Threads", "thread"),
    ],
)
async def test_where_bray_cannot_post_the_asker_is_told_once_directly(bray, caplog, permission, name, channel):
    await deny(bray, permission)
    for _ in range(2):
        assert await bray.say("!speak Donkey", channel=channel) is None
    assert bray.privately == {"ann": [Seen(needs(name, channel))]}
    assert bray.world.posts[0].channel is bray.world.direct["ann"]
    assert needs(name, channel) in caplog.text
    assert bray.discord.wire.rejections == []


async def test_with_direct_messages_closed_the_log_still_names_the_permission(bray, caplog):
    bray.world.users["ann"].takes_direct_messages = False
    await deny(bray, "send_messages")
    await bray.say("!speak Donkey")
    assert bray.world.posts == []
    assert [record.levelname for record in caplog.records if "Send Messages " in record.message] == ["WARNING"]
    assert "ERROR" not in caplog.text


async def test_threads_need_only_their_own_permission(bray):
    await deny(bray, "send_messages")
    assert (await bray.say("!speak Donkey", channel="thread")).voice == "Donkey"


async def test_slash_commands_work_where_bray_cannot_post(bray):
    await deny(bray, "view_channel", "send_messages")
    assert (await bray.slash("speak", {"voice": "Donkey"})).text.startswith("Donkey: ")
    assert bray.discord.wire.rejections == []


async def test_without_attach_files_the_text_still_comes(bray, monkeypatch):
    script(monkeypatch, "speak", Reply("A tree.", files=(File("tree.png", b"picture"),)))
    await deny(bray, "attach_files")
    await bray.say("!speak")
    assert bray.posts == [Seen("A tree."), Seen(needs("Attach Files", "general"))]
    assert bray.discord.wire.rejections == []


async def test_without_manage_webhooks_lines_are_labelled_until_it_is_granted(bray, caplog):
    await deny(bray, "manage_webhooks")
    for _ in range(2):
        assert (await bray.say("!speak Donkey")).text.startswith("Donkey: ")
    assert caplog.text.count("in #general, where it lacks Manage Webhooks") == 1
    await deny(bray)
    assert (await bray.say("!speak Donkey")).voice == "Donkey"
    assert bray.discord.wire.rejections == []


async def test_a_locked_thread_is_explained_directly(bray):
    bray.world.channels["thread"].locked = True
    await bray.say("!speak Donkey", channel="thread")
    assert bray.privately["ann"] == [
        Seen("I cannot answer in #thread of Bremen, which is locked. Ask me somewhere else.")
    ]


async def test_an_answer_that_automod_blocks_is_explained(bray):
    bray.discord.wire.fail("POST /channels/{channel}/messages", 400, 200000)
    assert (await bray.say("!voices")).text.startswith("AutoMod blocked my answer in #general")


async def test_a_file_that_is_too_large_is_explained(bray, monkeypatch):
    script(monkeypatch, "speak", Reply("A map.", files=(File("map.png", bytes(11 << 20)),)))
    for answer in (await bray.say("!speak"), await bray.slash("speak")):
        assert answer.text.startswith("My answer's file is too large for #general")


async def test_no_route_pings_even_if_a_mention_gets_past_the_gate(bray, monkeypatch):
    for name in ("new", "edit"):
        build = getattr(outgoing, name)
        monkeypatch.setattr(
            outgoing,
            name,
            lambda post, build=build, **how: build(replace(post, text=PINGS, labelled=PINGS), **how),
        )

    async def work(call):
        bray.world.posts.clear()
        await show(call, bray.world, "■ ■ ■ ■ ■")
        return Reply("Done.", private=True)

    script(monkeypatch, "train", work)
    await bray.say("!train")
    await bray.slash("train")
    await bray.slash("voices")
    await bray.say("!speak Donkey")
    await bray.press(bray.world.posts[-1])
    assert [post.content for post in bray.world.posts] == [PINGS] * 3
    assert bray.pings == []


async def test_the_fullest_log_holds_no_text_and_no_token(router, settings, caplog):
    caplog.set_level(logging.DEBUG)
    async with DiscordDriver(router, settings) as bray:
        await bray.say("!speak Donkey marzipan")
        bray.discord.wire.fail("POST /webhooks/{webhook}/{token}", 400, 50035)
        await bray.slash("speak", {"voice": "Donkey", "text": "marzipan"})
    assert all("marzipan" in post.text for post in bray.posts)
    assert "marzipan" not in caplog.text.lower()
    assert "secret-" not in caplog.text
