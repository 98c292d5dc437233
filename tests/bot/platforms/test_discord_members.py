"""Replies, mentions, the "Remove" button, and what is for one member alone."""

import pytest

from bot.messages import File, RepliedTo, Reply
from tests.support import samples
from tests.support.discord_driver import DiscordDriver, until
from tests.support.scripts import script

BOB = {"user": "bob", "admin": False}
SECRET = Reply("Your lines.", files=(File("lines.txt", b"mine"),), confidential=True)
DELETE = "DELETE /webhooks/{application}/{token}/messages/@original"


@pytest.fixture
async def bray(router, settings):
    async with DiscordDriver(router, settings) as driver:
        yield driver


@pytest.fixture
def heard(router, monkeypatch):
    """Each message as it reaches the router."""
    messages, concerns = [], router.find_request
    monkeypatch.setattr(router, "find_request", lambda message: messages.append(message) or concerns(message))
    return messages


async def test_a_later_mention_calls_bray_and_stays_only_in_a_command(bray, heard):
    me, role = bray.mention("@Bray"), f"<@&{bray.world.roles['Bray'].id}>"
    for text in (f"Ask {me} about it", f"Well, {role}?", "@everyone @here", f"!help {me}"):
        await bray.say(text)
    assert [(message.text, message.called, message.handle) for message in heard] == [
        ("Ask about it", True, "ann"),
        ("Well,?", True, "ann"),
        ("@everyone @here", False, "ann"),
        (f"!help {me}", True, "ann"),
    ]


@pytest.mark.parametrize("voice", ["Donkey", "Guard #2_b", None])
async def test_a_reply_to_bray_gives_the_line_as_it_was_written(bray, heard, monkeypatch, voice):
    line = "**Hee** a_b \\ @here\n-# haw"
    script(monkeypatch, "speak", Reply(line, voice=voice, note="A remark.", again="token"))
    await bray.say("!speak")
    await bray.reply("!speak")
    assert (heard[-1].called, await heard[-1].replied()) == (True, RepliedTo(line, voice, "token", own=True))


async def test_a_reply_to_somebody_else_gives_their_text_and_calls_nobody(bray, heard):
    general = bray.world.channels["general"]
    theirs = general.messages[bray.remember(f"Tell {bray.mention('@bob')} it is **very** 2*3 snake_case")]
    impostor = theirs | {"webhook_id": "7", "application_id": "8", "author": bray.world.users["robot"].json()}
    for earlier in (theirs, impostor):
        assert await bray.reply("Is it?", to=earlier) is None
    unresolved = {"type": 19, "message_reference": {"message_id": theirs["id"], "channel_id": general.id}}
    await bray.dealt_with(bray.discord.message(bray.world.users["ann"], general, "Is it?", **unresolved))
    assert [await message.replied() for message in heard] == [RepliedTo("Tell @bob it is very 2*3 snake_case")] * 3
    await bray.delete(theirs["id"])
    assert await heard[-1].replied() is None


async def test_a_line_stays_its_askers_to_remove_after_again_and_a_restart(bray):
    await bray.slash("speak", {"voice": "Donkey"}, admin=False)
    await bray.press(bray.last_post, user="bob")
    await bray.restart()
    await bray.press_remove(user="bob")
    assert (len(bray.posts), bray.privately["bob"][0].text[:25]) == (1, "Only the member who asked")
    await bray.press_remove(user="ann")
    assert bray.posts == []


async def test_manage_messages_makes_a_moderator(bray):
    await bray.say("!voices")
    bray.world.users["bob"].roles.add("moderators")
    await bray.press_remove(user="bob")
    assert bray.world.posts == []


async def test_a_press_that_comes_too_late_to_answer_still_removes(bray):
    for text in ("!voices", "!speak Donkey"):
        await bray.say(text, channel="thread")
        await bray.press_remove(user="ann", age=4)
        assert bray.world.posts == []


async def test_a_removal_that_fails_says_so(bray):
    await bray.say("!voices")
    bray.discord.wire.fail(DELETE, 400, 50083)
    await bray.press_remove(user="ann")
    assert bray.privately["ann"][0].text.startswith("Discord did not let me remove that from #general")


@pytest.mark.parametrize("takes_direct_messages", [True, False])
async def test_what_is_confidential_reaches_the_asker_or_nobody(bray, monkeypatch, takes_direct_messages):
    script(monkeypatch, "speak", SECRET)
    bray.world.users["bob"].takes_direct_messages = takes_direct_messages
    await bray.say("!speak", **BOB)
    await bray.slash("speak", age=4, **BOB)
    told = "I have sent it by direct message" if takes_direct_messages else "Use the slash command instead"
    assert [told in post.text and not post.files for post in bray.posts] == [True, True]
    assert [post.files for post in bray.privately["bob"]] == [{"lines.txt": b"mine"}] * 2 * takes_direct_messages


async def test_a_slash_command_keeps_a_confidence_even_after_a_public_deferral(bray, monkeypatch):
    async def slowly(call):
        await until(lambda: bray.posts)
        return SECRET

    script(monkeypatch, "speak", slowly)
    await bray.slash("speak", **BOB)
    assert (bray.posts, [post.files for post in bray.privately["bob"]]) == ([], [{"lines.txt": b"mine"}])


async def test_an_imitation_is_labelled_in_every_form_of_post(bray):
    for text in samples.sentences("fiddle banjo tuba", 40):
        bray.remember(text, user="bob")
    await bray.slash("learn", {"switch": "on", "where": bray.mention("#general")})
    await bray.slash("privacy", {"choice": "voice on"}, **BOB)
    before, bob = len(bray.posts), bray.mention("@bob")
    for denied in ((), ("manage_webhooks",)):
        await bray.discord.deny(bray.world.bray, bray.world.channels["general"], *denied)
        await bray.say(f"!speak {bob}")
        await bray.slash("speak", {"voice": bob})
        await bray.press(bray.last_post)
        await bray.reply("Did you say that?")
    assert [post.voice or post.text.partition(":")[0] for post in bray.posts[before:]] == ["bob (imitation)"] * 6


@pytest.mark.parametrize("voice", [None, "Donkey"])
async def test_a_picture_and_a_link_come_by_message_and_by_slash_command(bray, monkeypatch, voice):
    link = "https://example.com/a_b_c"
    script(monkeypatch, "stats", Reply("A curve.", voice=voice, files=(File("curve.png", b"picture"),), link=link))
    await bray.say("!stats")
    await bray.slash("stats")
    expected = (f"A curve.\n{link}", voice, {"curve.png": b"picture"})
    assert [(post.content, post.name, post.files) for post in bray.world.posts] == [expected] * 2
