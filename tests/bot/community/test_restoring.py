"""A restore brings back all that was saved, and nothing that people have since taken away."""

import asyncio
import time

import pytest

from core.config import Config
from core.corpora.channels import ChannelInfo
from core.corpora.events import Erased
from core.corpora.members import Consent
from core.errors import Refusal
from core.store import blobs, keys
from core.store.backups.restoration import Restoration
from core.store.events import EventQueue
from tests.support import samples
from tests.support.backups import backed_up, lose, restored
from tests.support.traces import assert_gone, in_memory


def save(village):
    return backed_up(village.store, village.space)


def catalog(village):
    return village.store.catalog(village.space)


def unowned(village):
    """The blobs of restores that no catalog took."""
    redis = village.store.redis
    return [key for key in redis.scan_iter(keys.blob("restored-*"), count=1000) if redis.ttl(key) != -1]


async def test_a_new_host_gets_all_that_lasts_and_the_same_seed_gives_the_same_line(learning, router):
    async def everything():
        asked = [f"!speak {voice} --seed 3" for voice in ("general", "Mole --engine markov", "Mole --engine rnn")]
        posts = [await learning.post(text) for text in (*asked, "!config", "!privacy", "!learn", "!sources farm")]
        assert all(post.ok and not post.note for post in posts)
        return [post.body for post in posts], [key for key in keys.of_space(space) if redis.exists(key)]

    space, redis = learning.space, learning.store.redis
    assert "RNN" in (await learning.post("!train farm --minutes 0.01", files={"a.txt": samples.PLAY})).body
    for text in ("!block turnip", "!privacy optout", "!purge @raider"):
        await learning.post(text)
    await router.services.store.platforms.mark_greeted(space)
    await router.presence.arrive(space)
    await router.presence.leave(space)
    await learning.write("This still waits for a worker.", user="bob")
    backup = save(learning)
    await learning.settled()
    before = await everything()
    assert len(before[1]) == len(keys.of_space(space)) - 1  # no events wait
    lose(learning.store, space)

    assert "A new host cannot know" in await restored(router, backup, force=False)
    assert "purge @raider" in (await learning.post("!audit")).body
    assert await everything() == before
    assert space in await router.services.store.platforms.joined_spaces()
    assert unowned(learning) == []


async def test_it_replaces_nothing_unasked_and_running_workers_notice_when_it_does(village, router):
    await village.post("!train farm", files={"a.txt": samples.PLAY})
    line, backup = (await village.post("!speak farm --seed 1")).body, save(village)
    await village.post("!train farm --replace", files={"b.txt": samples.SEQUEL})
    await village.post("!config cooldown 7")
    newer = catalog(village)
    with pytest.raises(Refusal, match="add --force"):
        await restored(router, backup, force=False)
    assert catalog(village) == newer
    assert (await village.post("!speak farm --seed 1")).body != line

    await restored(router, backup)
    assert (await village.post("!speak farm --seed 1")).body == line
    assert village.store.config(village.space).cooldown == 7
    assert not village.store.redis.exists(*map(keys.blob, newer.blobs))
    assert "cooldown 7" in (await village.post("!audit")).body


async def test_an_older_backup_does_not_bring_back_a_member_who_erased_themselves(village, router, stack, word):
    village.remember("general", "kazoo banjo tuba")
    village.remember("general", f"{word} fiddle", user="7")
    await village.post("!learn on")
    await village.post("!train old", files={"a.json": samples.discord_export(f"{word} drum", 1)})
    await village.post("!train old --replace", files={"b.txt": samples.PLAY})
    await village.post("!privacy voice on", user="7")
    await village.post(f"!speak general {word}")
    await village.write(f"One last {word}.", user="7")
    backup = save(village)
    await village.post("!privacy erase", user="7")

    for _ in range(2):  # nor does the restore make Bray forget that they did
        assert "1 later erasure" in await restored(router, backup)
        assert catalog(village).require("general").all_lines == 60
        assert "never learned. Your voice: never" in (await village.post("!privacy", user="7")).body
        assert in_memory(stack.url, word) == []
    await assert_gone(stack, word)


@pytest.mark.parametrize("how", ["delete", "edit", "thread", "purge", "forget", "retention"])
async def test_every_kind_of_later_erasure_holds(learning, router, stack, word, how):
    said = await learning.write(f"Buy {word} now.", user="raider", thread="t", ago=3 * 24 * 3600)
    await learning.settled()
    backup, where = save(learning), (learning.space, "general")
    await {
        "delete": lambda: learning.listener.delete(*where, {said.id: said.time}),
        "edit": lambda: learning.listener.edit(*where, said._replace(text="Never mind that.")),
        "thread": lambda: learning.listener.delete_thread(*where, "t"),
        "purge": lambda: learning.post("!purge @raider"),
        "forget": lambda: learning.post("!forget general --yes"),
        "retention": lambda: learning.post("!config retention 2"),
    }[how]()
    await learning.settled()
    with EventQueue(learning.store).lock(learning.space):  # the restore waits for it
        restore = asyncio.create_task(restored(router, backup))
        await asyncio.sleep(0.05)
    await restore
    assert in_memory(stack.url, word) == []
    assert [corpus.all_lines for corpus in catalog(learning).corpora.values()] == ([] if how == "forget" else [60])


@pytest.mark.parametrize("forgotten", ["farm a.json", "farm --yes"])
async def test_a_forgotten_chat_stays_forgotten_a_script_comes_back_and_a_wiped_space_does_not(
    village, router, stack, word, forgotten
):
    await village.post("!train farm", files={"a.json": samples.discord_export(f"{word} drum"), "b.txt": samples.PLAY})
    await village.post(f"!speak farm/ {word}")
    backup = save(village)
    assert (await village.post(f"!forget {forgotten}")).ok
    village.store.redis.unlink(keys.state("audit", village.space))  # so that the backup's entries are wanted
    await restored(router, backup)
    assert [source.name for source in catalog(village).require("farm").all_sources] == ["b.txt"]
    assert in_memory(stack.url, word) == []

    EventQueue(village.store).wipe(village.space)
    assert "wiped since" in await restored(router, backup)
    assert (catalog(village).corpora, unowned(village), in_memory(stack.url, word)) == ({}, [], [])


async def test_an_rnn_that_saw_a_message_since_deleted_is_not_restored(village, router):
    said = village.remember("general", "kazoo banjo tuba", 90)
    await village.post("!learn on")
    assert "RNN" in (await village.post("!train general --minutes 0.01")).body
    backup, saved = save(village), catalog(village).trained_models["general"]
    await village.listener.delete(village.space, "general", {said[0].id: said[0].time})
    assert "will be trained again" in await restored(router, backup)
    assert saved.id not in [rnn.id for rnn in catalog(village).trained_models.values()]
    await village.post("!cancel")


async def test_an_erasure_that_still_waited_in_the_backup_is_carried_out_on_a_new_host(learning, router, stack, word):
    await learning.write(f"My {word}.", user="bob")
    await learning.settled()
    await router.services.store.events.record(learning.space, Erased("bob"))
    backup = save(learning)
    lose(learning.store, learning.space)
    await restored(router, backup)
    assert (catalog(learning).require("general").all_lines, in_memory(stack.url, word)) == (60, [])


async def test_a_message_that_waits_both_here_and_in_the_backup_is_learned_once(learning, router):
    await learning.write("Only once.")
    await restored(router, save(learning))
    assert (await learning.settled()).require("general").all_lines == 61


async def test_an_erasure_that_comes_during_the_commit_has_it_start_over(village, router):
    seen = []

    def change(present):
        if not seen:
            village.store.redis.rpush(keys.ledger(village.space), village.store.codec.dump(Erased("bob")))
        seen.append(len(present.ledger))
        return present

    Restoration(village.store, "test").commit(village.space, change)
    assert seen == [0, 1]


async def test_nothing_becomes_public_followed_or_shared_again(village, router):
    for channel in ("general", "garden"):
        village.remember(channel, "kazoo banjo tuba")
        await village.post("!learn on town", channel=channel)
    await village.post("!train friends", files={"chat.txt": samples.whatsapp()})
    await village.post("!share friends")
    await village.post("!privacy voice on")
    backup = save(village)
    village.infos["garden"] = ChannelInfo("garden", "garden", private=True)
    await village.listener.review(village.space)
    for text in ("!learn off", "!unshare friends", "!privacy voice off", "!privacy optout"):
        assert (await village.post(text)).ok
    await village.settled()

    assert "Learning stays off in 1 channel" in await restored(router, backup)
    town, garden, friends = map(catalog(village).require, ("town", "garden", "friends"))
    assert [(one.info.id, one.following) for one in town.channels] == [("general", False)]
    assert (garden.allowed_in(("general",)), garden.channels[0].following, friends.open) == (False, True, False)
    assert village.store.consents(village.space)["ann"] == Consent(learned=False, handle="ann")


async def test_later_restrictions_hold_and_a_new_host_gets_the_backups_settings(village, router):
    async def send(*texts):
        for text in texts:
            assert (await village.post(text)).ok, text
        return village.store.config(village.space)

    saved = await send("!config trainers ann bob", "!config chatter 5", "!config slurs allow", "!block turnip")
    backup = save(village)
    later = await send(
        *("!block garden shed", "!config channels bots", "!config slurs block", "!config trainers ann"),
        *("!config chatter off", "!config cooldown 9", "!mute --here"),
    )
    kept = "stricter here than in the backup: trainers, channels, cooldown, slurs, blocked phrases, mutes, chatter."
    assert kept in await restored(router, backup)
    assert village.store.config(village.space) == later

    lose(village.store, village.space)
    await router.presence.arrive(village.space)
    assert "stricter" not in await restored(router, backup, force=False)
    assert village.store.config(village.space) == saved


async def test_a_setting_put_back_to_its_default_holds_through_every_restore(village, router):
    await village.post("!config trainers bob")
    backup = save(village)
    await village.post("!config trainers none")
    for _ in range(2):
        assert "in the backup: trainers." in await restored(router, backup)
        assert village.store.config(village.space) == Config()


async def test_people_whose_voices_were_withdrawn_stay_anonymous(village, router):
    await village.post("!train friends --people", files={"chat.txt": samples.whatsapp()})
    await village.post("!share friends")
    backup = save(village)
    assert "stricter" not in await restored(router, backup)
    assert (await village.post("!speak friends/Bob")).ok
    await village.post("!train friends", files={"chat.txt": samples.whatsapp()})
    assert "friends stays unshared, the people in friends stay anonymous" in await restored(router, backup)
    assert catalog(village).require("friends").speakers == ()
    assert not (await village.post("!speak friends/Bob")).ok


async def test_a_choice_made_on_a_new_host_does_not_undo_an_opt_out_in_the_backup(village, router):
    await village.post("!privacy erase")
    backup, erased = save(village), village.store.consents(village.space)
    lose(village.store, village.space)
    await village.post("!privacy voice off")
    await restored(router, backup, force=False)
    assert village.store.consents(village.space) == erased


async def test_a_restore_that_was_killed_leaves_whole_spaces_and_the_same_command_finishes_it(
    village, terminal, router, monkeypatch
):
    store, append = village.store, blobs.append
    for one in (village, terminal):
        await one.post("!train farm", files={"a.txt": samples.PLAY})
    backup = backed_up(store, village.space, terminal.space)
    for one in (village, terminal):
        lose(store, one.space)

    def die_in_the_second(redis, blob, chunk):
        append_result = append(redis, blob, chunk)
        if catalog(village).corpora:
            raise InterruptedError
        return append_result

    with monkeypatch.context() as killed, pytest.raises(InterruptedError):
        killed.setattr(blobs, "append", die_in_the_second)
        killed.setattr(type(store), "discard", lambda *_: None)  # a kill leaves no time to tidy up
        await restored(router, backup, force=False)
    assert (store.catalog(terminal.space).corpora, bool(unowned(village))) == ({}, True)
    await village.post("!rename farm ranch")

    assert "Restored 2 spaces" in await restored(router, backup, force=False)
    assert (await terminal.post("!speak farm")).ok
    assert (list(catalog(village).corpora), unowned(village)) == (["ranch"], [])
    with pytest.raises(Refusal, match="add --force"):
        await restored(router, backup, force=False)


async def test_without_room_in_redis_nothing_is_changed(village, router):
    await village.post("!train farm", files={"a.txt": samples.PLAY})
    backup, redis, before = save(village), village.store.redis, catalog(village)
    redis.config_set("maxmemory", int(redis.info("memory")["used_memory"] * 1.08))
    try:
        with pytest.raises(Refusal, match=r"no room .* changed nothing"):
            await restored(router, backup)
    finally:
        redis.config_set("maxmemory", 0)
    assert catalog(village) == before


async def test_a_space_that_is_due_to_be_wiped_is_not_restored_unless_bray_is_back_in_it(learning, router):
    learning.store.redis.set(keys.leaving(learning.space), time.time() - 1)
    backup = save(learning)
    lose(learning.store, learning.space)
    assert "Restored 0 spaces" in await restored(router, backup)
    await router.presence.arrive(learning.space)
    await restored(router, backup)
    assert (await learning.settled()).corpora


async def test_a_damaged_model_is_rebuilt_and_a_damaged_catalog_can_be_restored_over(village, router):
    store, space = village.store, village.space
    await village.post("!train farm", files={"a.txt": samples.PLAY})
    line, old = (await village.post("!speak farm --seed 1")).body, catalog(village)
    store.redis.lset(keys.blob(old.require("farm").model), 0, b"rubbish")
    backup = save(village)
    store.redis.set(keys.catalog(space), b"rubbish")
    with pytest.raises(Refusal, match="damaged in Redis, so I have made no backup"):
        save(village)

    await restored(router, backup)
    assert (await village.post("!speak farm --seed 1")).body == line
    assert not store.redis.exists(*map(keys.blob, old.blobs))


async def test_a_wipe_frees_the_text_of_a_catalog_that_can_no_longer_name_it(village, stack, word):
    await village.post("!train farm", files={"a.txt": samples.script(Yak=word, Emu="b")})
    village.store.redis.mset({keys.catalog(village.space): b"damaged", keys.catalog_copy(village.space): b"damaged"})
    EventQueue(village.store).wipe(village.space)
    assert in_memory(stack.url, word) == []
