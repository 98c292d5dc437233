import asyncio
import json

from tests.support import samples
from tests.support.traces import assert_gone, in_memory

BOB = {"user": "bob", "admin": False}
ZED = {"user": "7", "admin": False}


def export_with(word):
    """Member 7 has a word of their own."""
    export = json.loads(samples.discord_export(count=120))
    for message in export["messages"][::2]:
        message["content"] = message["content"].replace("kazoo", word)
    return {"export.json": json.dumps(export)}


async def test_nothing_is_stored_from_a_member_who_opted_out(village, stack, word):
    village.remember("general", word, user="bob")
    await village.post("!privacy optout", **BOB)
    await village.post("!learn on")
    await village.write(f"My {word} is mine.", user="bob")
    assert in_memory(stack.url, word) == []
    assert "never learned" in (await village.post("!privacy", **BOB)).body
    await village.post("!privacy optin", **BOB)
    await village.write("Now you may.", user="bob")
    assert (await village.settled()).require("general").all_lines == 1


async def test_export_gives_a_member_their_own_lines_and_nobody_elses(learning, word):
    await learning.write(f"My {word} is mine.", user="bob")
    post = await learning.post("!privacy export", **BOB)
    assert post.confidential
    (row,) = post.files[0].data.decode().splitlines()
    assert row.endswith(f"UTC\tMy {word} is mine.")


async def test_a_member_is_imitated_only_with_their_own_consent(learning, word):
    for text in samples.sentences(f"{word} fiddle", 40):
        await learning.write(text, user="bob")
    await learning.settled()
    assert "!privacy voice on" in (await learning.post("!speak @bob")).body
    await learning.post("!privacy voice on", **BOB)
    line = await learning.post("!speak @bob --count 5")
    assert (line.voice, word in line.body, "kazoo" in line.body) == ("bob (imitation)", True, False)
    for words in ("!speak @bob I resign", "!speak @bob kazoo --about"):
        assert "no words in a member's mouth" in (await learning.post(words)).body
    assert (await learning.post("!speak @bob I resign", **BOB)).body.startswith("I resign")
    assert "bob (imitation): " in (await learning.post("!scene @bob Donkey")).body
    await learning.post("!privacy voice off", **BOB)
    assert not (await learning.post("!speak @bob")).ok


async def test_an_imitation_draws_on_nothing_that_cannot_be_heard_here(learning, word):
    learning.remember("mods", word, user="bob")
    await learning.post("!learn on #mods")
    await learning.post("!privacy voice on", **BOB)
    assert "no messages by @bob" in (await learning.post("!speak @bob")).body
    assert word in (await learning.post("!speak @bob", channel="mods")).body


async def test_the_same_holds_inside_an_export_and_no_import_or_rollback_undoes_an_erasure(terminal, stack, word):
    await terminal.post("!train chat", files=export_with(word))
    await terminal.post("!train chat", files={"more.txt": samples.whatsapp()})
    await terminal.post("!privacy voice on", **ZED)
    assert word in (await terminal.post("!speak @7 --count 9")).body
    assert not (await terminal.post(f"!speak chat {word}")).note
    assert "erased 60 lines" in (await terminal.post("!privacy erase", **ZED)).body
    await assert_gone(stack, word)
    await terminal.post("!privacy optin", **ZED)
    assert "nothing changed" in (await terminal.post("!train chat", files=export_with(word))).body
    assert "purged lines (60)" in (await terminal.post("!train other", files=export_with(word))).body
    assert "60 lines" in (await terminal.post("!rollback chat")).body
    await assert_gone(stack, word)


async def test_an_export_without_ids_is_erased_by_user_name(terminal, stack, word):
    rows = [
        f"{name}#0001;01-Jan-20 10:00 AM;{text};;;"
        for name in ("bob", "eve")
        for text in samples.sentences(f"{word}{name}", 9)
    ]
    await terminal.post(
        "!train old", files={"old.csv": "\n".join(["Author;Date;Content;Attachments;Reactions;", *rows])}
    )
    assert "erased 9 lines" in (await terminal.post("!privacy erase", **BOB)).body
    assert (in_memory(stack.url, f"{word}bob"), bool(in_memory(stack.url, f"{word}eve"))) == ([], True)


async def test_an_upload_under_way_cannot_publish_an_erased_member(terminal, stack, word):
    files = export_with(word) | {"long.txt": samples.script(20_000, Yak="a", Emu="b")}
    training = asyncio.create_task(terminal.post("!train chat", files=files))
    while "Reading long.txt" not in (await terminal.post("!jobs")).body:
        assert not training.done()
        await asyncio.sleep(0.01)
    await terminal.post("!privacy erase", **ZED)
    assert (await training).ok
    assert in_memory(stack.url, word) == []


async def test_a_mute_or_a_choice_of_channels_keeps_nobody_from_their_privacy(terminal):
    await terminal.post("!mute")
    await terminal.post("!config channels #mods")
    assert (await terminal.post("!privacy optout", **BOB)).ok
