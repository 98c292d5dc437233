"""Reading a Slack channel's old messages."""

import asyncio
import re
import time
from unittest import mock

import pytest

from core.errors import Refusal
from tests.support.slack_driver import SlackDriver
from tests.support.slack_rendering import Rejected


@pytest.fixture
async def slack(router, settings):
    async with SlackDriver(router, settings) as driver:
        driver.workspace.most_in_a_page = 3
        yield driver


@pytest.fixture
def read(slack, router):
    def pages(bookmark="", before=None):
        return router.services.channel_source(slack.space).history(
            slack.space, "CGENERAL", before or time.time(), bookmark
        )

    return pages


async def ids(pages):
    return [said.id async for page in pages for said in page.said]


async def test_from_any_bookmark_each_message_comes_once(slack, read):
    expected = [slack.remember(f"Message {number}.") for number in range(8)]
    bots, gone = slack.remember("Build failed.", bot=True), slack.remember("Never mind.")
    for thread, count in ((expected[0], 1), (expected[4], 7), (expected[5], 3), (bots, 1), (gone, 2)):
        expected += [slack.remember("A reply.", thread=thread) for _ in range(count)]
    expected.append(slack.remember("Also sent to the channel.", thread=expected[4], subtype="thread_broadcast"))
    await slack.delete(gone)
    slack.remember("ann has joined", subtype="channel_join")
    before = float(slack.remember("Just too late."))
    slack.remember("Too late.", thread=expected[4])

    pages, so_far = [page async for page in read(before=before)], []
    assert len({page.bookmark for page in pages}) == len(pages)
    assert (pages[-1].bookmark, max(len(page.said) for page in pages)) == (None, 3)
    for page in pages:
        so_far += [said.id for said in page.said]
        rest = await ids(read(page.bookmark, before)) if page.bookmark else []
        assert sorted(so_far + rest) == sorted(expected)


async def test_a_thread_that_is_deleted_in_mid_reading_is_passed_over(slack, read):
    older, first = slack.remember("Older."), slack.remember("First.")
    reply = slack.remember("A reply.", thread=first)
    pages = read()
    assert [said.id for said in (await anext(pages)).said] == [first, older]
    await slack.delete(reply, first)
    assert await ids(pages) == []


async def test_a_rate_limit_is_waited_out(slack, read):
    first = slack.remember("First.")
    reply = slack.remember("A reply.", thread=first)
    slack.server.rate_limit("conversations.replies")
    assert await ids(read()) == [first, reply]
    assert (slack.server.calls.count("conversations.replies"), slack.server.too_soon) == (2, [])


async def test_a_history_that_goes_out_of_reach_does_not_look_finished(slack, read):
    for _ in range(4):
        slack.remember("Hello.")
    await anext(pages := read())
    slack.workspace.joined.remove("CGENERAL")
    with pytest.raises(Refusal, match="I am not a member of #general"):
        await ids(pages)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda space: space.scopes.remove("groups:history"), "I need the groups:history scope .* in #mods"),
        (lambda space: space.joined.remove("CMODS"), "I am not a member of that channel. Type /invite"),
        (lambda space: space.archived.add("CMODS"), "#mods, which is archived"),
        (lambda space: space.read_only.add("CMODS"), "I am not allowed to post in #mods"),
        (lambda space: space.kinds.update(CMODS="mpim"), "nothing in direct messages"),
    ],
    ids=["scope", "uninvited", "archived", "read-only", "direct"],
)
async def test_what_is_lacking_is_named_and_nothing_is_learned(slack, router, spoil, complaint):
    await slack.set_private("mods")
    slack.remember("Hello.", channel="mods")
    spoil(slack.workspace)
    assert re.search(complaint, (await slack.say(f"!learn on {slack.mention('#mods')}")).text)
    channels = await router.services.store.events.channels(slack.space)
    assert not any(channel.following or channel.lines for channel in channels)


async def test_a_reading_that_broke_off_goes_on_after_a_restart(slack, router):
    first, *_ = (slack.remember(f"Message {number}.") for number in range(5))
    slack.remember("A reply.", thread=first)
    with mock.patch.object(slack.workspace, "conversations_replies", side_effect=Rejected("internal_error")):
        assert "in #general (internal_error)" in (await slack.say("!learn on")).text
    await slack.restart()
    async with asyncio.timeout(10):
        while "the history is read" not in (listing := (await slack.say("!learn")).text):
            await asyncio.sleep(0.05)
    assert "6 lines" in listing
