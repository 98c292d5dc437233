"""What was deleted, edited or written while Bray was not listening, on Discord and on Slack."""

import asyncio

import pytest

from bot.budget import Budget
from bot.events import wait_for_event
from bot.learning import comparison
from bot.platforms.discord import history
from core.errors import Refusal
from core.store import keys
from core.store.store import Store
from tests.support import slack_payloads
from tests.support.discord_driver import DiscordDriver
from tests.support.slack_driver import SlackDriver
from tests.support.traces import in_memory
from worker.corpus.building import Builder

only_discord = pytest.mark.parametrize("bray", [DiscordDriver], indirect=True)
only_slack = pytest.mark.parametrize("bray", [SlackDriver], indirect=True)


@pytest.fixture(params=[DiscordDriver, SlackDriver])
async def bray(request, router, settings, monkeypatch):
    """Pages and batches are tiny, so that a few messages cross many of their borders."""
    monkeypatch.setattr(history, "_PAGE", 3)
    monkeypatch.setattr(comparison, "FIRST_BATCH", 1)
    monkeypatch.setattr(comparison, "LARGEST_BATCH", 4)
    monkeypatch.setattr(Budget, "spend", lambda *_: None)
    async with request.param(router, settings) as driver:
        if request.param is SlackDriver:
            driver.workspace.most_in_a_page = 3
        yield driver


@pytest.fixture
def learned(bray, router, stack):
    async def texts():
        await bray.caught_up()
        await wait_for_event(router.services, bray.space)
        store = Store(stack.url)
        segments = [segment for corpus in store.catalog(bray.space).corpora.values() for segment in corpus.segments]
        return sorted(line.text for segment in segments for line in Builder(store).lines(segment.blob))

    return texts


async def test_after_a_restart_the_corpus_matches_the_channel(bray, learned, stack, word):
    texts = {bray.remember(text): text for text in (f"The oldest {word}.", *(f"Line {n}." for n in range(9)))}
    ids = list(texts)
    replies = {bray.remember(f"Reply {n}.", thread=ids[n // 4 + 1]): f"Reply {n}." for n in range(10)}
    await bray.say("!learn on")
    texts |= replies | {await bray.write("Heard as it came."): "Heard as it came."}

    def meanwhile():
        for id in (ids[0], ids[6], list(replies)[1], *list(replies)[8:]):  # the last two are a whole thread
            bray.delete_unheard(id)
            del texts[id]
        for id in (ids[4], list(replies)[5]):
            texts[id] += " Or not."
            bray.edit_unheard(id, texts[id])
        for text, thread in (("Written meanwhile.", None), ("An old thread wakes.", ids[1]), ("A new one.", ids[7])):
            texts[bray.remember(text, thread=thread)] = text
        bray.remember("A bot is never learned.", bot=True)

    await bray.restart(meanwhile)
    assert (await learned(), in_memory(stack.url, word)) == (sorted(texts.values()), [])
    ledger = Store(stack.url).redis.llen(keys.ledger(bray.space))
    await bray.restart()
    assert await learned() == sorted(texts.values())
    assert Store(stack.url).redis.llen(keys.ledger(bray.space)) == ledger


async def test_what_was_left_out_on_purpose_stays_out(bray, learned):
    kept = bray.remember("From before bob opted out.", user="bob")
    await bray.say("!learn on")
    await bray.say("!privacy optout", user="bob")
    await bray.restart()
    assert await learned() == ["From before bob opted out."]
    await bray.write("While bob was out.", user="bob")
    await bray.say("!privacy optin", user="bob")
    await bray.restart()
    assert await learned() == ["From before bob opted out."]
    await bray.say("!learn off")
    await bray.restart(lambda: (bray.remember("While learning was off."), bray.delete_unheard(kept)))
    assert await learned() == []
    await bray.say("!learn on")
    await bray.restart(lambda: bray.remember("Missed."))
    assert await learned() == ["Missed."]


@only_discord
async def test_restarts_that_keep_interrupting_it_still_reach_the_oldest_message(bray, learned, monkeypatch):
    oldest, *_ = [bray.remember(f"Line {number}.") for number in range(15)]
    await bray.say("!learn on")
    bray.delete_unheard(oldest)
    allowed = 0

    async def take(*_):
        nonlocal allowed
        if (allowed := allowed - 1) < 0:
            raise Refusal("Stopped.")

    monkeypatch.setattr(Budget, "take", take)
    monkeypatch.setattr(comparison, "BATCH_SECONDS", 0)
    for _ in range(3):
        allowed = 3  # requests, where the whole history takes seven
        await bray.restart()
        await bray.caught_up()
    assert "Line 0." not in await learned()


@only_discord
async def test_replies_and_live_changes_do_not_wait_for_it_and_are_not_undone(bray, learned, monkeypatch):
    edited = bray.remember("First wording.")
    await bray.say("!learn on")
    paused, free, differences = asyncio.Event(), asyncio.Event(), comparison.Comparison._differences

    async def pausing(*arguments):
        paused.set()
        await free.wait()
        return await differences(*arguments)

    monkeypatch.setattr(comparison.Comparison, "_differences", pausing)
    bray.edit_unheard(edited, "Second wording.")
    deleted = bray.remember("Soon regretted.")
    await bray.restart()
    await paused.wait()
    await bray.edit(edited, "Third wording.")
    await bray.delete(deleted)
    await bray.write("Newer than the page.")
    assert (await bray.say("!speak Donkey")).voice == "Donkey"
    free.set()
    assert await learned() == ["Newer than the page.", "Third wording."]


@only_discord
async def test_a_history_that_bray_may_not_read_is_not_taken_for_deleted(bray, learned):
    deleted, general = bray.remember("Deleted unseen."), bray.world.channels["general"]
    await bray.say("!learn on")
    await bray.write("Kept.")
    await bray.dealt_with(bray.discord.deny(bray.world.bray, general, "read_message_history"))
    await bray.restart()
    assert await learned() == ["Deleted unseen.", "Kept."]
    await bray.dealt_with(bray.discord.deny(bray.world.bray, general))
    await bray.caught_up()
    await bray.dealt_with(bray.discord.deny(bray.world.bray, general, "view_channel"))
    bray.delete_unheard(deleted)
    await bray.dealt_with(bray.discord.deny(bray.world.bray, general))
    assert await learned() == ["Kept."]


@only_slack
async def test_a_dropped_connection_is_a_gap_and_slacks_routine_refresh_is_not(bray, learned):
    _, shown_from, newest = (bray.remember(text) for text in ("Beyond the free plan.", "Oldest on show.", "Newest."))
    await bray.say("!learn on")
    bray.workspace.hidden_before = shown_from
    bray.server.calls.clear()
    await bray.server.ask_to_reconnect()
    await bray.caught_up()
    assert "conversations.history" not in bray.server.calls
    bray.delete_unheard(newest)
    late = slack_payloads.message_events(bray.workspace, "CGENERAL", "UANN", "Found, then retried.")
    await bray.outage()
    await bray.caught_up()
    await bray.event(*late)
    assert await learned() == ["Beyond the free plan.", "Found, then retried.", "Oldest on show."]
