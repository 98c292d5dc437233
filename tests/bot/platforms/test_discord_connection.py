"""Starting, staying connected, greeting, and `bray doctor`."""

import logging
from urllib.parse import parse_qs, urlsplit

import pytest
from discord import Client
from discord.backoff import ExponentialBackoff
from pydantic import SecretStr

from bot.platforms.discord import DiscordPlatform, check
from core.errors import Refusal
from core.store import keys
from core.store.store import Store
from tests.support.discord.standin import StandIn
from tests.support.discord.world import bits
from tests.support.discord_driver import DiscordDriver, until


@pytest.fixture
async def discord(settings):
    async with StandIn() as standin:
        settings.discord_token = SecretStr(standin.token)
        yield standin


@pytest.fixture
def bray(router, settings, discord):
    return DiscordDriver(router, settings, discord)


@pytest.fixture
def pauses(monkeypatch):
    """Counts back-offs, and skips them along with discord.py's five seconds between two logins."""
    taken = []

    async def no_wait(*_, **__):
        pass

    monkeypatch.setattr(ExponentialBackoff, "delay", lambda self: taken.append(self) or 0)
    monkeypatch.setattr(Client, "before_identify_hook", no_wait)
    return taken


async def speaks(bray, prefix="!"):
    return (await bray.say(f"{prefix}speak Donkey", channel="mods")).voice == "Donkey"


async def faults(settings):
    return {finding.subject: f"{finding.state}. {finding.fix}" for finding in await check(settings) if finding.fix}


async def test_the_invite_link_asks_for_the_least_that_works(router, settings, discord, caplog):
    caplog.set_level(logging.INFO)
    async with DiscordDriver(router, settings, discord) as bray:
        [link] = [message.split()[-1] for message in caplog.messages if message.startswith("Invite")]
    least = bits("view_channel", "send_messages", "send_messages_in_threads", "attach_files", "manage_webhooks")
    assert parse_qs(urlsplit(link).query) == {
        "client_id": [bray.world.bray.id],
        "scope": ["bot applications.commands"],
        "permissions": [str(least | bits("read_message_history"))],
    }
    assert not bray.platform.connected


@pytest.mark.parametrize("token", ["wrong", "two\nlines", "“quoted”"])
async def test_a_bad_token_is_refused_before_the_gateway(router, settings, discord, token):
    settings.discord_token = SecretStr(token)
    with pytest.raises(Refusal, match=r"does not accept BRAY_DISCORD_TOKEN.*Reset Token"):
        await DiscordPlatform(router, settings).run()
    assert discord.gateway.connections == 0


async def test_a_token_that_is_reset_later_ends_the_run(bray, discord):
    async with bray:
        discord.token = "new"
        await discord.gateway.close(4004)
        with pytest.raises(Refusal, match="does not accept BRAY_DISCORD_TOKEN"):
            await bray.running
    assert discord.gateway.identifies == 1


async def test_without_the_intent_mentions_and_slash_commands_work(bray, discord, caplog):
    discord.message_content = False
    async with bray:
        await until(lambda: len(bray.posts) == 2)
        assert "only slash commands and messages that begin by mentioning me" in bray.posts[1].text
        assert await bray.say("!speak Donkey") is None
        assert await speaks(bray, bray.mention("@Bray"))
        assert (await bray.slash("speak", {"voice": "Cat"})).voice == "Cat"
    assert "Message Content intent is off" in caplog.text
    assert discord.gateway.identifies == 1


async def test_an_intent_that_the_gateway_refuses_is_given_up(bray, discord, pauses, caplog):
    discord.message_content, discord.portal = False, {"flags": 1 << 18}
    async with bray:
        assert await speaks(bray, bray.mention("@Bray"))
    assert "Message Content intent is off" in caplog.text
    assert (discord.gateway.identifies, len(pauses)) == (2, 1)


async def test_an_outage_at_the_start_is_waited_out(bray, discord, pauses):
    discord.wire.fail("GET /users/@me", 503, times=2)
    discord.gateway.outages = 1
    async with bray:
        assert await speaks(bray)
    assert (discord.gateway.identifies, len(pauses)) == (1, 4)


async def test_a_dropped_connection_resumes_and_answers_what_it_missed_once(bray, discord):
    async with bray:
        await discord.gateway.close(4000)
        assert await speaks(bray)
        await until(lambda: bray.platform.connected)
    assert [post.voice for post in bray.posts].count("Donkey") == 1
    assert (discord.gateway.identifies, discord.gateway.resumes) == (1, 1)


async def test_a_session_is_resumed_even_after_failed_tries(bray, discord, pauses):
    async with bray:
        discord.gateway.outages = 2
        await discord.gateway.close(4000)
        assert await speaks(bray)
    assert (discord.gateway.identifies, discord.gateway.resumes) == (1, 1)


async def test_a_lost_session_is_replaced(bray, discord, pauses):
    async with bray:
        await discord.gateway.sessions.pop(0).socket.close(code=4009)
        await until(lambda: discord.gateway.sessions)
        assert await speaks(bray)


async def test_bray_shards_when_discord_demands_it(bray, discord, pauses):
    async with bray:
        discord.gateway.shards = 2
        await discord.gateway.close(4011)
        await until(lambda: len(discord.gateway.sessions) == 2 and bray.platform.connected)
        assert await speaks(bray)


@pytest.mark.parametrize("gap", ["stopped", "disconnected"])
async def test_a_removal_that_bray_missed_is_noticed_and_a_return_undoes_it(bray, discord, pauses, stack, gap):
    def leaving():
        return Store(stack.url).redis.exists(keys.leaving(bray.space))

    async with bray:
        await bray.idle()
        if gap == "stopped":
            await bray.restart(lambda: setattr(discord, "joined", False))
        else:
            discord.joined = False
            await discord.gateway.sessions.pop(0).socket.close(code=4009)
        await until(leaving)
        await bray.dealt_with(discord.join())
        assert not leaving()


async def test_a_server_that_is_out_of_reach_at_the_start_is_not_leaving(bray, discord, stack):
    async with bray:
        await bray.idle()
        await bray.restart(lambda: setattr(discord, "available", False))
        assert not Store(stack.url).redis.exists(keys.leaving(bray.space))
        await discord.set_available(True)
        assert await speaks(bray)


async def test_a_new_server_is_greeted_once_where_bray_can_post(router, settings, bray, discord):
    discord.joined = False
    discord.world.channels["general"].denied[discord.world.bray.id] = bits("send_messages")
    async with bray:
        await discord.join()
        await until(lambda: bray.posts)
    async with DiscordDriver(router, settings, discord) as bray:
        assert await speaks(bray)
    assert [(post.channel.name, post.name) for post in discord.world.posts] == [
        ("mods", None),
        ("mods", "Donkey"),
    ]
    assert "!speak Donkey" in bray.posts[0].text


async def test_a_server_that_invited_bray_before_it_started_is_greeted(bray):
    async with bray:
        await until(lambda: bray.posts)
    assert bray.posts[0].text.startswith("Hello! I am Bray")


async def test_doctor_finds_a_good_set_up_without_touching_the_gateway(settings, discord):
    assert [(finding.subject, finding.state, finding.fix) for finding in await check(settings)] == [
        ("Discord token", "accepted, for Bray", None),
        ("Discord Message Content intent", "on", None),
        ("Discord commands", "none yet; Bray registers them when it starts", None),
        ("Discord servers", "1 joined", None),
    ]
    assert discord.gateway.connections == 0


async def test_doctor_names_the_fix_for_each_mistake_in_the_portal(settings, discord):
    discord.message_content = discord.joined = False
    discord.portal = {"interactions_endpoint_url": "https://example.com", "bot_require_code_grant": True}
    found = await faults(settings)
    assert "Turn on Message Content Intent" in found["Discord Message Content intent"]
    assert "Clear Interactions Endpoint URL" in found["Discord slash commands"]
    assert "Turn off Requires OAuth2 Code Grant" in found["Discord invite link"]
    assert f"client_id={discord.world.bray.id}" in found["Discord servers"]


async def test_doctor_names_missing_permissions(settings, discord):
    discord.world.roles["Bray"].permissions = bits("send_messages_in_threads")
    assert "lacks Attach Files, Manage Webhooks." in (await faults(settings))["Discord server Bremen"]
    discord.world.roles["Bray"].permissions = bits("administrator")
    assert await faults(settings) == {}


async def test_commands_are_only_for_servers_that_bray_is_in_whatever_the_portal_allows(bray, discord):
    async with bray:
        await until(lambda: discord.commands)
    assert {tuple(command["integration_types"]) for command in discord.commands.values()} == {(0,)}


async def test_doctor_tells_a_bad_token_from_an_outage(settings, discord):
    discord.wire.fail("GET /users/@me", 503)
    assert (await faults(settings))["Discord"].startswith("not reachable")
    discord.token = "new"
    assert "Reset Token" in (await faults(settings))["Discord token"]
