"""Following a Slack channel: whose words are learned, and who may hear them."""

import asyncio

import pytest

from bot.events import wait_for_event
from core.store.store import Store
from tests.support import samples, slack_payloads
from tests.support.slack_driver import SlackDriver
from tests.support.traces import in_memory


@pytest.fixture
async def slack(router, settings):
    async with SlackDriver(router, settings) as driver:
        await driver.say("!learn on", channel="mods")
        yield driver


@pytest.fixture
def mods(slack, router, stack):
    """The channel as it is stored, once all is carried out."""

    async def stored():
        await wait_for_event(router.services, slack.space)
        found = Store(stack.url).catalog(slack.space).find_channel("CMODS")
        return found and found[1]

    return stored


async def test_a_retry_or_a_twin_mention_is_learned_once_and_costs_no_call(slack, mods):
    await slack.write("Did <@UBRAY> see that?", channel="mods")
    slack.server.calls.clear()
    slack.server.acks_to_lose = 2
    await slack.write("Hello there.", channel="mods")
    assert ((await mods()).lines, slack.server.calls) == (2, [])


async def test_a_late_event_for_a_message_in_the_history_is_not_learned_again(slack, mods):
    await slack.say("!forget mods --yes", channel="mods")
    late = slack_payloads.message_events(slack.workspace, "CMODS", "UANN", "Hello there.")
    await slack.say("!learn on", channel="mods")
    await slack.event(*late)
    assert (await mods()).lines == 1


async def test_a_quick_edit_counts_and_a_retried_one_does_not_undo_a_later(slack, mods, stack, word):
    (written,) = slack_payloads.message_events(slack.workspace, "CMODS", "UANN", f"One {word}.")
    (first,) = slack_payloads.edit_events(slack.workspace, written["ts"], text=f"Two {word}.")
    (second,) = slack_payloads.edit_events(slack.workspace, written["ts"], text="Three.")
    await slack.event(written, first, second, first)
    assert ((await mods()).lines, in_memory(stack.url, word)) == (1, [])
    await slack.edit(written["ts"], "<@UBRAY> speak")
    assert (await mods()).lines == 0


async def test_a_link_that_unfolds_is_no_edit(slack, mods):
    id = await slack.write("Look at this.", channel="mods")
    before = await mods()
    await slack.event(*slack_payloads.edit_events(slack.workspace, id, attachments=[{"title": "A page"}]))
    assert await mods() == before


async def test_deleting_a_threads_first_message_leaves_its_replies_as_slack_does(slack, mods, stack, word):
    first = await slack.write(f"A {word}.", channel="mods")
    await slack.write("A reply.", channel="mods", thread=first)
    await slack.delete(first)
    assert ((await mods()).lines, in_memory(stack.url, word)) == (1, [])


async def test_outsiders_are_never_learned(slack, mods, stack, word):
    await slack.say("!forget mods --yes", channel="mods")
    slack.workspace.shared.add("CMODS")
    slack.workspace.members["UBOB"]["team_id"] = "TOTHER"
    upload = {"files": [{"id": "F1"}]}  # its message does not name the author's workspace
    for fields in ({}, upload):
        slack.remember(f"An old {word}.", user="bob", channel="mods", **fields)
        slack.remember("An old one.", channel="mods", **fields)
    assert "only in that channel" in (await slack.say("!learn on", channel="mods")).text
    for fields in ({}, upload):
        await slack.write(f"A new {word}.", user="bob", channel="mods", **fields)
        await slack.write("A new one.", channel="mods", **fields)
    assert ((await mods()).lines, in_memory(stack.url, word)) == (4, [])


@pytest.mark.parametrize("change", ["private", "shared"])
async def test_any_message_tells_at_once_that_its_channel_is_no_longer_public(slack, mods, change):
    slack.workspace.kinds["CMODS"] = "group" if change == "private" else "channel"
    slack.workspace.shared |= {"CMODS"} if change == "shared" else set()
    slack.server.calls.clear()
    await slack.write("Build 17 passed.", channel="mods", bot=True)
    assert ((await mods()).info.private, slack.server.calls) == (True, [])


async def test_a_channel_opens_up_again_but_not_on_the_word_of_a_late_event(slack, mods):
    late = slack_payloads.message_events(slack.workspace, "CMODS", "UANN", "Hello there.")
    await slack.set_private("mods")
    await slack.event(*late)
    assert (await mods()).info.private
    await slack.set_private("mods", False)
    assert not (await mods()).info.private


async def test_sharing_and_unsharing_are_followed(slack, mods):
    for event, shared in (("channel_shared", {"CMODS"}), ("channel_unshared", set())):
        slack.workspace.shared = shared
        await slack.event({"type": event, "channel": "CMODS"})
        assert (await mods()).info.private is bool(shared)


@pytest.mark.parametrize("gap", [SlackDriver.outage, SlackDriver.restart])
async def test_a_channel_that_went_out_of_sight_unseen_is_private_and_not_deleted(slack, mods, gap):
    await slack.write("Hello there.", channel="mods")
    slack.workspace.kinds["CMODS"] = "group"
    slack.workspace.joined.remove("CMODS")
    await gap(slack)
    channel = await mods()
    assert (channel.info.private, channel.lines) == (True, 1)


async def test_a_deleted_channel_is_unlearned(slack, mods, stack, word):
    await slack.write(f"A {word}.", channel="mods")
    slack.workspace.deleted.add("CMODS")
    await slack.event({"type": "channel_deleted", "channel": "CMODS"})
    assert (await mods(), in_memory(stack.url, word)) == (None, [])


async def test_a_lost_event_is_made_up_for_and_an_outage_closes_nothing(slack, mods, monkeypatch):
    monkeypatch.setattr("bot.platforms.slack.follower.REVIEW_SECONDS", 0)
    monkeypatch.setattr("bot.platforms.slack.follower.RETRY_SECONDS", 0.1)
    await slack.restart()
    slack.server.outages = 1000
    await slack.until(lambda: slack.server.outages < 998)
    assert not (await mods()).info.private
    slack.server.outages, slack.workspace.kinds["CMODS"] = 0, "group"
    async with asyncio.timeout(10):
        while not (await mods()).info.private:
            await asyncio.sleep(0.05)


async def test_a_channel_is_private_while_slack_will_not_say(slack, router):
    channel_source = router.services.channel_source(slack.space)
    slack.server.outages = 1
    assert [(await channel_source.channel_info(slack.space, "CGENERAL")).private for _ in range(2)] == [True, False]


async def test_an_answer_does_not_wait_for_learning(slack, router, monkeypatch):
    async def add_message(*_):
        await slack.until(lambda: slack.posts[-1].voice)

    monkeypatch.setattr(router.listener, "add_message", add_message)
    async with asyncio.timeout(10):
        assert (await slack.say("!speak Donkey", channel="mods")).voice == "Donkey"


async def test_outsiders_hear_nothing_that_was_learned_in_another_channel(slack, mods, word):
    for text in samples.sentences(f"{word} gavel", 30):
        await slack.write(text, channel="mods")
    await mods()
    assert word in (await slack.say("!speak mods --count 5")).text
    slack.workspace.shared.add("CGENERAL")
    assert "people from outside" in (await slack.say("!speak mods")).text
    assert (await slack.say("!speak")).voice == "bremen"
