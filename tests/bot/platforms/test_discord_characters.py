"""Characters under their own names, and the "Again" button."""

import asyncio

import pytest

from bot.messages import Reply
from tests.support.discord.standin import StandIn
from tests.support.discord.world import Webhook
from tests.support.discord_driver import DiscordDriver, until
from tests.support.driver import Seen
from tests.support.scripts import script

EXECUTE = "POST /webhooks/{webhook}/{token}"


@pytest.fixture
async def bray(router, settings):
    async with DiscordDriver(router, settings) as driver:
        yield driver


async def test_a_line_costs_one_request_once_the_webhook_is_known(bray, monkeypatch):
    script(monkeypatch, "speak", Reply("Hee-haw.", voice="Donkey"))
    await until(lambda: bray.discord.commands)
    for _ in range(2):
        await bray.say("!speak")
    bray.discord.wire.requests.clear()
    assert await bray.say("!speak") == Seen("Hee-haw.", "Donkey")
    assert bray.discord.wire.requests == [EXECUTE]


async def test_characters_who_speak_at_once_share_one_webhook(bray, monkeypatch):
    bray.discord.wire.delays["POST /channels/{channel}/webhooks"] = 0.05
    together = asyncio.Barrier(3)

    async def speak(call):
        await together.wait()
        return Reply("Hello.", voice=call.get("text"))

    script(monkeypatch, "speak", speak)
    await asyncio.gather(*(bray.say(f"!speak {name}") for name in ("Donkey", "Dog", "Cat")))
    assert sorted(post.voice for post in bray.posts) == ["Cat", "Dog", "Donkey"]
    assert len(bray.world.webhooks) == 1


async def test_a_character_wears_its_avatar(bray):
    await bray.say("!config avatars Donkey https://example.com/donkey.png")
    await bray.say("!speak Donkey")
    assert bray.world.posts[-1].avatar == "https://example.com/donkey.png"


@pytest.mark.parametrize(("channel", "parent"), [("thread", "general"), ("post", "forum")])
async def test_threads_and_forum_posts_use_their_parents_webhook(bray, channel, parent):
    assert (await bray.say("!speak Donkey", channel=channel)).voice == "Donkey"
    assert [webhook.channel.name for webhook in bray.world.webhooks] == [parent]
    assert bray.discord.wire.rejections == []


@pytest.mark.parametrize("name", ["Clyde", "Lord Discord", "everyone", "Guard #2", "a@b"])
async def test_a_name_that_webhooks_forbid_becomes_a_label(bray, monkeypatch, name):
    script(monkeypatch, "speak", Reply("Hello.", voice=name))
    assert await bray.say("!speak") == Seen(f"{name}: Hello.")
    assert bray.discord.wire.rejections == []


async def test_a_channel_full_of_other_webhooks_gets_labels_until_there_is_room(bray):
    general = bray.world.channels["general"]
    bray.world.webhooks += [Webhook(general, bray.world.users["bob"]) for _ in range(15)]
    for _ in range(2):
        assert (await bray.say("!speak Donkey")).text.startswith("Donkey: ")
    assert bray.discord.wire.rejections == [30007]
    bray.world.webhooks.pop()
    await bray.discord.webhooks_changed(general)
    assert (await bray.say("!speak Donkey")).voice == "Donkey"


async def test_a_deleted_webhook_is_replaced(bray):
    for _ in range(2):
        await bray.say("!speak Donkey")
    bray.world.webhooks.clear()
    assert (await bray.say("!speak Donkey")).voice == "Donkey"
    assert len(bray.world.webhooks) == 1


async def test_a_webhook_moved_to_another_channel_takes_no_lines_with_it(bray):
    for _ in range(2):
        await bray.say("!speak Donkey", channel="mods")
    general = bray.world.webhooks[0].channel = bray.world.channels["general"]
    await bray.discord.webhooks_changed(general)
    await bray.say("!speak Donkey", channel="mods")
    assert [post.channel.name for post in bray.world.posts] == ["mods"] * 3


async def test_a_webhook_that_refuses_a_line_gives_way_to_a_label(bray):
    bray.discord.wire.fail(EXECUTE, 400, 50035)
    assert (await bray.say("!speak Donkey")).text.startswith("Donkey: ")


@pytest.mark.parametrize(("direct", "voice"), [(False, "Donkey"), (True, None)])
async def test_again_replaces_the_line_in_place(bray, direct, voice):
    await bray.say("!speak Donkey --count 3", direct=direct)
    [post] = bray.world.posts
    await bray.press(post)
    assert bray.world.posts == [post]
    assert post.content != post.earlier[0]
    assert (post.name, post.content.startswith("**Donkey:**")) == (voice, direct)
    assert list(post.buttons) == ["Again", "Remove"][: 2 - direct]


async def test_again_and_the_webhook_outlive_a_restart(router, settings):
    async with StandIn() as discord:
        async with DiscordDriver(router, settings, discord) as bray:
            await bray.say("!speak Donkey", channel="mods")
        [post] = [post for post in discord.world.posts if post.name]
        async with DiscordDriver(router, settings, discord) as bray:
            await bray.press(post, user="bob")
            await bray.say("!speak Cat", channel="mods")
    assert len(post.earlier) == 1
    assert len(discord.world.webhooks) == 1


@pytest.mark.parametrize("expired", [False, True])
async def test_a_slow_again_is_acknowledged_first(bray, router, monkeypatch, expired):
    await bray.say("!speak Donkey")
    [post] = bray.world.posts
    reroll = router.services.store.state.get

    async def slowly(*arguments):
        await until(lambda: all(one.response for one in bray.discord.interactions.by_token.values()))
        return None if expired else await reroll(*arguments)

    monkeypatch.setattr(router.services.store.state, "get", slowly)
    await bray.press(post)
    assert len(post.earlier) == (0 if expired else 1)
    assert [other.private for other in bray.world.posts[1:]] == ([True] if expired else [])


async def test_a_button_that_has_expired_tells_only_the_presser(bray, monkeypatch):
    script(monkeypatch, "speak", Reply("Hee-haw.", voice="Donkey", again="forgotten"))
    await bray.say("!speak")
    assert "expired" in (await bray.press(bray.world.posts[0])).text
    assert bray.posts[0] == Seen("Hee-haw.", "Donkey")
    assert bray.world.posts[1].private
