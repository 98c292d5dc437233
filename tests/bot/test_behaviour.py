"""The same behaviour on every platform, through its real client library, Redis and the workers."""

import codecs
import re

import pytest

from bot.routing.router import Router
from tests.support import samples
from tests.support.discord_driver import DiscordDriver
from tests.support.samples import PLAY
from tests.support.slack_driver import SlackDriver
from tests.support.terminal_driver import TerminalDriver

PINGS = "@everyone @here <@1> <@&2> <!channel> <!subteam^S1>"


@pytest.fixture(params=[TerminalDriver, DiscordDriver, SlackDriver])
async def chat(request, router, settings):
    async with request.param(router, settings) as driver:
        yield driver


@pytest.fixture(params=[DiscordDriver, SlackDriver])
async def public(request, router, settings):
    settings.channel_replies_per_minute = 10
    async with request.param(Router(router.services), settings) as driver:
        yield driver


async def test_upload_train_speak(chat):
    assert (await chat.say("!speak Donkey", admin=False)).voice == "Donkey"
    assert "Donkey 30, Lord Heron 30, Mole 30" in (await chat.say("!train farm", files={"play.txt": PLAY})).text
    line = await chat.say("!speak Donkey", admin=False)
    assert line.voice == "Donkey"
    assert re.search("comet|planet|rocket", line.text)
    assert "Donkey" not in line.text


async def test_an_unknown_command_gets_silence(chat):
    assert await chat.say("!play despacito") is None


async def test_rights_are_checked_on_every_call(chat):
    assert "Settings here" in (await chat.say("!config")).text
    assert "is for admins" in (await chat.say("!config", admin=False)).text
    assert "is for admins and trainers" in (await chat.say("!train x", files={"a.txt": PLAY}, admin=False)).text


async def test_a_trainer_may_train_but_not_share_or_configure(chat):
    await chat.say(f"!config trainers {chat.mention('@bob')}")
    bob = {"user": "bob", "admin": False}
    assert "Trained x" in (await chat.say("!train x", files={"a.txt": PLAY}, **bob)).text
    for text in ("!share x", "!config cooldown 0"):
        assert "is for admins." in (await chat.say(text, **bob)).text


async def test_the_prefix_can_change_and_hints_follow_it(chat):
    await chat.say("!config prefix ?")
    assert await chat.say("!speak") is None
    assert "Try: ?speak Donkey" in (await chat.say("?voices")).text


async def test_members_can_be_kept_to_some_channels(chat):
    await chat.say(f"!config channels {chat.mention('#mods')}")
    assert "I only talk in #mods" in (await chat.say("!speak Cat")).text
    assert (await chat.say("!speak Cat", channel="mods")).voice == "Cat"
    assert "channels: all" in (await chat.say("!config channels default")).text


async def test_spaces_share_nothing(chat, terminal):
    await terminal.post("!train secret", files={"play.txt": PLAY})
    assert "secret" not in (await chat.say("!voices")).text


async def test_a_chat_export_stays_in_its_channel_until_it_is_shared(chat):
    await chat.say("!train friends", files={"chat.txt": samples.whatsapp()}, channel="mods")
    assert (await chat.say("!speak friends", channel="mods")).voice == "friends"
    assert "only in the channel" in (await chat.say("!speak friends")).text
    await chat.say("!share friends")
    assert (await chat.say("!speak friends")).voice == "friends"
    await chat.say("!unshare friends")
    assert "only in the channel" in (await chat.say("!speak friends")).text


async def test_nothing_pings_or_links_by_any_path(chat):
    rows = [f'"{PINGS}","{line} {PINGS} https://evil.example/x 🎉"' for line in samples.sentences("a b c", 30)]
    table = "\n".join(["speaker,text", *rows, "Hen,Cluck."]).encode()
    await chat.say("!train pings", files={"@everyone <!channel>.csv": table})
    await chat.say('!alias pings Hen "@everyone <@1>"')
    for text in (
        "!speak --count 20",
        "!speak everyone",
        f"!speak {PINGS}",
        f"!voices {PINGS}",
        "!voices",
        "!sources pings",
    ):
        assert await chat.say(text)
    shown = "".join(post.text for post in chat.posts)
    assert chat.pings == []
    assert "evil.example" not in shown
    assert "🎉" in shown


async def test_markup_in_a_line_shows_as_it_was_written(chat):
    words = "Take **two** of `these` & _three_ ~~now~~"
    assert (await chat.say(f"!speak Cat {words}")).text.startswith(words)


async def test_a_slur_is_masked_even_in_an_error(chat):
    assert "“▒▒▒”" in (await chat.say(f"!voices {codecs.decode('jrgonpx', 'rot13')}")).text


async def test_a_reply_with_a_members_words_names_them(public):
    for text, named in (("!speak Donkey I resign", True), ("!speak nobody/x", True), ("!speak Donkey", False)):
        assert ("asked by bob" in (await public.say(text, user="bob")).text.lower()) is named


async def test_a_flood_gets_one_answer_and_one_notice(public):
    await public.say("!config cooldown 60")
    answers = [await public.say("!speak Dog", user="bob") for _ in range(50)]
    assert [bool(answer) for answer in answers] == [True, True] + [False] * 48
    assert "Try again in 60 s" in answers[1].text
    assert (await public.say("!speak Dog")).voice == "Dog"


async def test_a_channel_has_a_budget_that_spares_admins_and_other_channels(public):
    answers = [await public.say("!speak Dog") for _ in range(15)]
    assert [bool(answer) for answer in answers] == [True] * 11 + [False] * 4
    assert await public.say("!jobs")
    assert (await public.say("!speak Dog", channel="mods")).voice == "Dog"


async def test_direct_messages_reach_only_the_starters(public):
    await public.say("!train farm", files={"play.txt": PLAY})
    assert "farm" not in (await public.say("!voices", direct=True)).text
    assert "only in a server" in (await public.say("!train x", files={"a.txt": PLAY}, direct=True)).text


async def test_a_typed_path_is_never_opened(public, tmp_path):
    (tmp_path / "play.txt").write_bytes(PLAY)
    assert "never open paths" in (await public.say(f"!train farm {tmp_path}/play.txt")).text


async def test_long_text_arrives_as_a_file(public):
    await public.say("!train long", files={"a.txt": samples.script(Hen="x" * 40 + " " + "y" * 40, Fox="a")})
    (data,) = (await public.say("!speak Hen --count 20 --seed 1")).files.values()
    assert len(data.splitlines()) == 20


async def test_again_keeps_the_voice_the_words_and_who_asked(router, settings):
    async with DiscordDriver(router, settings) as discord:
        await discord.say('!speak Cat I said "no" and', user="bob")
        await discord.press(discord.world.posts[-1], user="ann")
        (line,) = discord.posts
        assert line.text.startswith('I said "no" and ')
        assert (line.voice, "asked by bob" in line.text.lower()) == ("Cat", True)
