"""Talking with Bray on Slack, where a reply is a message in a thread."""

from unittest.mock import Mock

import pytest

from bot.messages import RepliedTo, Reply
from tests.support.scripts import script
from tests.support.slack_driver import SlackDriver


@pytest.fixture
async def slack(router, settings):
    async with SlackDriver(router, settings) as driver:
        yield driver


@pytest.fixture
def replied(slack, monkeypatch):
    """What a command in a thread takes for the message replied to."""

    async def fetch(thread):
        calls = script(monkeypatch, "help", Reply("Heard."))
        await slack.send("!help", thread_ts=thread)
        return await calls[0].message.replied()

    return fetch


@pytest.mark.parametrize("lacking", [set(), {"chat:write.customize"}])
async def test_a_reply_is_answered_in_its_thread_and_voice_also_after_a_restart(slack, lacking):
    slack.workspace.scopes -= lacking
    (line,) = await slack.send("!speak Cat")
    await slack.restart()
    (answer,) = await slack.send("Why is that?", thread_ts=line.ts, user="UBOB")
    assert (answer.thread, answer.name or answer.text.partition(":")[0]) == (line.ts, "Cat")
    assert slack.server.calls.count("conversations.history") == 1


async def test_bray_keeps_out_of_talk_between_members_under_its_line(slack):
    await slack.say("!config chatter 100")
    (line,) = await slack.send("!speak Cat")
    for text in ("<@UBOB> look at this", "What do you say, <@UBOB>?", "<!subteam^S1|@ogres> look", "!play a song"):
        assert await slack.send(text, thread_ts=line.ts) == []
    assert [one.name for one in await slack.send("<@UBOB> thinks <@UBRAY> is wrong", thread_ts=line.ts)] == ["Cat"]


async def test_other_threads_get_no_answer_and_cost_one_call_at_most(slack):
    (help,) = await slack.send("!help")
    threads = [help.ts, slack.remember("Lunch?"), slack.remember("Deployed.", bot=True)]
    slack.server.calls.clear()
    for thread in threads * 2:
        assert await slack.send("Good to know.", thread_ts=thread) == []
    assert slack.server.calls == ["conversations.history"]


async def test_a_members_message_is_replied_to_as_it_is_displayed(slack, replied):
    first = slack.remember("Fish & chips for <@UBOB> in <#CMODS|>")
    assert await replied(first) == RepliedTo("Fish & chips for @bob in #mods")
    await slack.delete(first)
    assert await replied(first) is None


@pytest.mark.parametrize("lacking", [set(), {"chat:write.customize"}])
async def test_a_line_is_replied_to_without_its_label_or_note(slack, replied, monkeypatch, lacking):
    slack.workspace.scopes -= lacking
    script(monkeypatch, "speak", Reply("*So* :wave: & bye", voice="Old Cat", note="A note.", again="token"))
    (line,) = await slack.send("!speak")
    assert await replied(line.ts) == RepliedTo("*So* :wave: & bye", "Old Cat", "token", own=True)


async def test_a_retry_draws_no_second_chance_of_chatter(slack, monkeypatch):
    await slack.say("!config chatter 50")
    monkeypatch.setattr("bot.routing.requests.random", Mock(random=Mock(side_effect=[0.9, 0, 0])))
    slack.server.acks_to_lose = 2
    assert await slack.say("Nice weather.") is None
    assert await slack.say("Nice weather.")
