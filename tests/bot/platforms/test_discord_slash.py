"""Slash commands: their form, and Discord's deadlines of 3 seconds and 15 minutes."""

import pytest

from bot.commands import COMMANDS
from bot.messages import Reply
from bot.platforms.discord import interaction_chat
from tests.support.discord.interactions import COMMAND, MESSAGE
from tests.support.discord.standin import StandIn
from tests.support.discord.world import bits
from tests.support.discord_driver import DiscordDriver, until
from tests.support.driver import Seen
from tests.support.scripts import script, show

LIST, OVERWRITE = (f"{method} /applications/{{application}}/commands" for method in ("GET", "PUT"))


@pytest.fixture
async def bray(router, settings):
    async with DiscordDriver(router, settings) as driver:
        await until(lambda: driver.discord.commands)
        yield driver


def latest(bray):
    return list(bray.discord.interactions.by_token.values())[-1]


def after_the_deferral(bray, reply):
    async def work(call):
        await until(lambda: latest(bray).response)
        return reply

    return work


async def test_every_command_is_published_with_typed_options(bray):
    commands = bray.discord.commands
    assert commands.keys() == {*COMMANDS, "Make a card"}
    speak = {option["name"]: option for option in commands["speak"]["options"]}
    assert [speak[name]["type"] for name in ("text", "count", "about", "temp")] == [3, 4, 5, 10]
    assert (speak["count"]["min_value"], speak["count"]["max_value"], speak["temp"]["min_value"]) == (
        1,
        20,
        0,
    )
    assert [choice["value"] for choice in speak["engine"]["choices"]] == ["markov", "rnn", "transformer"]
    assert speak["voice"]["autocomplete"]


async def test_only_admin_commands_are_hidden_from_members(bray):
    hidden = [bray.discord.commands[name]["default_member_permissions"] for name in ("speak", "train", "config")]
    assert hidden == [None, None, str(bits("manage_guild"))]


async def test_commands_are_written_again_only_when_they_change(router, settings, monkeypatch):
    async with StandIn() as discord:

        async def writes_after_a_start():
            discord.wire.requests.clear()
            async with DiscordDriver(router, settings, discord) as bray:
                await until(lambda: LIST in discord.wire.requests)
                await bray.say("!voices")
            return discord.wire.requests.count(OVERWRITE)

        assert [await writes_after_a_start(), await writes_after_a_start()] == [1, 0]
        monkeypatch.delitem(COMMANDS, "jobs")
        assert await writes_after_a_start() == 1


async def test_typed_commands_work_when_discord_takes_no_more_slash_commands(router, settings, caplog):
    async with StandIn() as discord:
        discord.wire.fail(OVERWRITE, 400, 30034)
        async with DiscordDriver(router, settings, discord) as bray:
            await until(lambda: "Slash commands may be out of date" in caplog.text)
            assert (await bray.say("!speak Donkey")).voice == "Donkey"


async def test_options_arrive_typed_and_mentions_by_name(bray, monkeypatch):
    calls = script(monkeypatch, "speak", Reply("Done."))
    await bray.slash("speak", {"text": f"hi {bray.mention('@bob')}", "count": 2, "temp": 1, "about": False})
    assert calls[0].message.names == {bray.world.users["bob"].id: "bob"}
    assert [calls[0].values[name] for name in ("count", "temp", "about")] == [2, 1.0, False]
    assert isinstance(calls[0].values["temp"], float)


async def test_files_are_learned_and_their_voices_offered(bray):
    play = b"MILLER: The sack is heavy today.\nBAKER: Then put the sack down, friend.\n" * 40
    await bray.slash("train", {"corpus": "mill", "file": ("mill.txt", play)})
    assert await bray.complete("train", "corpus", "mil") == ["mill"]
    assert await bray.slash("speak", {"voice": "mill/Baker"}) is not None
    assert (bray.posts[-1].voice, bray.posts[-1].text[:12]) == ("Baker", "Then put the")


async def test_voices_are_completed(bray):
    assert await bray.complete("speak", "voice", "donk") == ["Donkey"]


async def test_a_character_speaks_under_its_name_and_leaves_no_placeholder(bray):
    await bray.slash("speak", {"voice": "Donkey"}, channel="thread")
    assert [(post.name, post.channel.name) for post in bray.world.posts] == [("Donkey", "thread")]
    assert latest(bray).response
    assert bray.discord.wire.rejections == []


async def test_a_quick_answer_is_the_acknowledgement(bray, monkeypatch):
    monkeypatch.setattr(interaction_chat, "_DEFER_AFTER_SECONDS", 60)  # quick, however busy the machine is
    script(monkeypatch, "speak", Reply("Hee-haw.", voice="Donkey"))
    assert await bray.slash("speak", direct=True) == Seen("Donkey: Hee-haw.")
    assert latest(bray).response == MESSAGE


async def test_admin_rights_are_checked_even_if_a_server_opens_the_command(bray):
    assert "is for admins" in (await bray.slash("config", {"key": "cooldown", "value": "9"}, admin=False)).text
    assert (await bray.slash("config", {"key": "cooldown", "value": "0"})).text == "cooldown: 0 s"
    assert [post.private for post in bray.world.posts] == [True, True]


@pytest.mark.parametrize(
    ("command", "asks_for_privacy", "private"),
    [("train", False, False), ("train", True, True), ("config", False, True)],
)
async def test_a_slow_answer_is_deferred_and_keeps_its_audience(bray, monkeypatch, command, asks_for_privacy, private):
    script(monkeypatch, command, after_the_deferral(bray, Reply("Done.", private=asks_for_privacy)))
    await bray.slash(command)
    assert [(post.content, post.private) for post in bray.world.posts] == [("Done.", private)]
    assert bray.discord.wire.rejections == []


async def test_a_long_job_keeps_its_one_message_after_the_token_expires(bray, monkeypatch):
    async def work(call):
        await show(call, bray.world, "Reading")
        latest(bray).began -= 16 * 60
        await show(call, bray.world, "Building")
        return Reply("Done.")

    script(monkeypatch, "train", work)
    await bray.slash("train")
    assert [(*post.earlier, post.content) for post in bray.world.posts] == [("Reading", "Building", "Done.")]
    assert bray.discord.wire.rejections == [50027]


@pytest.mark.parametrize(("command", "channel"), [("voices", "general"), ("config", "ann")])
async def test_a_missed_deadline_is_answered_by_message_to_the_same_audience(bray, monkeypatch, command, channel):
    script(monkeypatch, command, Reply("Done."))
    await bray.slash(command, age=4)
    assert [(post.content, post.channel.name) for post in bray.world.posts] == [("Done.", channel)]


async def test_a_command_that_no_longer_exists_says_so(bray, monkeypatch):
    monkeypatch.delitem(COMMANDS, "jobs")
    await bray.discord.interact(COMMAND, bray.world.users["ann"], bray.world.channels["general"], {"name": "jobs"})
    await until(lambda: bray.privately)
    assert bray.privately["ann"] == [Seen("That command is gone. Try /help.")]
