"""What people type on Slack, and what of it reaches the commands."""

from unittest.mock import AsyncMock

import pytest

from bot.messages import Reply
from tests.support.scripts import script
from tests.support.slack_driver import SlackDriver
from tests.support.slack_payloads import message_events


@pytest.fixture
async def slack(router, settings):
    async with SlackDriver(router, settings) as driver:
        yield driver


@pytest.fixture
def heard(monkeypatch):
    """The calls that !speak gets."""
    return script(monkeypatch, "speak", Reply("Heard."))


async def test_a_character_answers_under_its_own_name(slack):
    (answer,) = await slack.send("!speak Donkey")
    assert (answer.name, answer.channel, answer.thread, answer.only_for) == ("Donkey", "CGENERAL", None, None)


async def test_each_speak_costs_one_call_on_one_connection(slack):
    await slack.say("!speak Donkey")
    slack.server.calls.clear()
    for _ in range(3):
        await slack.say("!speak Donkey")
    assert slack.server.calls == ["chat.postMessage"] * 3
    assert len(slack.server.peers) == 1


async def test_chatter_costs_no_call(slack):
    slack.server.calls.clear()
    assert await slack.send("lunch, <@UBOB>? Ask <@UANN> in <#CMODS|>") == []
    assert slack.server.calls == []


@pytest.mark.parametrize("address", ["<@UBRAY> ", "<@UBRAY>: ", " <@UBRAY|bray>, ", "<@UBRAY>\u00a0!"])
async def test_a_mention_is_answered_once_though_slack_reports_it_twice(slack, address):
    assert [answer.name for answer in await slack.send(f"{address}speak Donkey")] == ["Donkey"]


async def test_a_mention_in_passing_is_talk_and_no_command(slack, monkeypatch):
    monkeypatch.setattr("bot.commands.ask._converse", say := AsyncMock(return_value=Reply("Hm.")))
    assert len(await slack.send("ask <@UBRAY> speak Donkey")) == 1
    assert say.call_args.args[1].text == "ask speak Donkey"


async def test_a_retried_event_is_answered_once(slack):
    slack.server.acks_to_lose = 2
    assert [answer.name for answer in await slack.send("!speak Donkey")] == ["Donkey"]
    assert slack.server.acks_to_lose == 0


async def test_a_thread_is_answered_in_the_thread_and_counts_as_its_channel(slack, heard):
    (answer,) = await slack.send("!speak", thread_ts="1600000000.000001", subtype="thread_broadcast")
    assert answer.thread == "1600000000.000001"
    assert heard[0].message.channels == ("CGENERAL",)


@pytest.mark.parametrize(
    "fields",
    [
        {"bot_id": "BOTHER"},
        {"subtype": "bot_message"},
        {"user": "UBRAY"},
        {"user": "USLACKBOT"},
        {"user": "USLACK"},
        {"subtype": "message_changed", "message": {"user": "UANN", "text": "!speak"}},
        {"subtype": "message_deleted", "deleted_ts": "1.1"},
        {"subtype": "channel_topic"},
        {"edited": {"user": "UANN", "ts": "1.1"}},
    ],
)
async def test_bots_edits_and_notices_are_ignored(slack, fields):
    assert await slack.send("<@UBRAY> speak Donkey", **fields) == []


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("fish &amp; chips &lt;3 &amp;lt;", "fish & chips <3 &lt;"),
        ("<https://a.example/?x=1&amp;y=2>", "https://a.example/?x=1&y=2"),
        ("<http://shrek.tv|shrek.tv> <mailto:a@b.example|a@b.example>", "shrek.tv a@b.example"),
        ("<!here> <!channel|channel> <!date^1^{date}|1 May>", "@here @channel 1 May"),
        ("___ *so* :smile:", "___ *so* :smile:"),
    ],
)
async def test_commands_get_what_the_person_typed(slack, heard, sent, typed):
    await slack.send(f"!speak {sent}")
    assert heard[0].message.text == f"!speak {typed}"


async def test_mentions_come_with_their_names(slack, heard):
    await slack.send("!speak <@UBOB> <@UGONE> <#CMODS|> <#CFAR|r&amp;d> <!subteam^S1|@ogres>")
    assert heard[0].message.text == "!speak <@UBOB> <@UGONE> <#CMODS> <#CFAR> <@&S1>"
    assert heard[0].message.names == {"UBOB": "bob", "CMODS": "mods", "CFAR": "r&d", "S1": "ogres"}


async def test_a_private_channels_name_is_told_only_there_or_to_an_admin(slack, heard):
    await slack.set_private("mods")
    for how in ({"admin": False}, {"admin": False, "channel": "mods"}, {"admin": True}):
        await slack.say("!speak <#CMODS|>", **how)
    assert [call.message.names["CMODS"] for call in heard] == ["private-channel", "mods", "mods"]


async def test_a_name_is_looked_up_once_and_not_at_all_if_the_event_has_it(slack, heard):
    await slack.send("!speak", user_profile={"display_name": "", "real_name": "Ann Other"})
    await slack.send("!speak", user="UBOB")
    await slack.send("!speak", user="UBOB")
    assert [call.message.user_name for call in heard] == ["Ann Other", "bob", "bob"]
    assert slack.server.calls.count("users.info") == 1


async def test_only_so_many_names_are_kept(slack, monkeypatch):
    monkeypatch.setattr("bot.platforms.slack.lookup._CAPACITY", 1)
    for user in ("UANN", "UBOB", "UANN"):
        await slack.send("!help", user=user)
    assert slack.server.calls.count("users.info") == 3


@pytest.mark.parametrize(("channel", "direct"), [("DANN", True), ("CGROUPDM", True), ("CMODS", False)])
async def test_direct_messages_have_a_space_of_their_own_however_they_arrive(slack, heard, channel, direct):
    await slack.set_private("mods")
    for event in message_events(slack.workspace, channel, "UANN", "<@UBRAY> speak"):
        await slack.event({**event, "ts": slack.workspace.new_ts()})
    await slack.slash("speak", channel=channel)
    slack.workspace.joined.remove(channel)
    await slack.slash("speak", channel=channel)
    spaces = {(call.message.space, call.message.direct) for call in heard}
    assert spaces == {("slack:direct" if direct else slack.space, direct)}


async def test_a_group_message_that_bray_is_not_in_is_still_direct(slack, heard):
    slack.workspace.joined.remove("CGROUPDM")
    await slack.slash("speak", channel="CGROUPDM")
    assert heard[0].message.space == "slack:direct"


@pytest.mark.parametrize(
    ("member", "allowed"),
    [
        ({"is_admin": True}, True),
        ({"is_owner": True}, True),
        ({"is_restricted": True}, False),
        ({"is_admin": True, "team_id": "TOTHER"}, False),
    ],
)
async def test_only_this_workspaces_admins_and_owners_are_admins(slack, member, allowed):
    slack.workspace.members["UANN"] |= member
    (answer,) = await slack.send("!config prefix")
    assert ("prefix: !" if allowed else "is for admins") in answer.text


async def test_admin_rights_are_asked_for_every_time(slack):
    assert (await slack.say("!config prefix", admin=True)).text.startswith("prefix: !")
    assert (await slack.say("!config prefix", admin=False)).text.startswith("!config is for admins")


async def test_a_workspace_is_greeted_when_bray_is_first_added_to_a_channel(slack):
    def joined(user, channel):
        return slack.event({"type": "member_joined_channel", "user": user, "channel": channel, "inviter": "UANN"})

    assert await joined("UBOB", "CGENERAL") == []
    assert await joined("UBRAY", "CGROUPDM") == []
    (greeting,) = await joined("UBRAY", "CGENERAL")
    assert "!speak Donkey" in greeting.text
    assert await joined("UBRAY", "CMODS") == []
