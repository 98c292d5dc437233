import pytest

from tests.support import topics
from tests.support.discord_driver import DiscordDriver
from tests.support.slack_driver import SlackDriver

FARM = {"farm.txt": topics.script().encode()}


@pytest.fixture
async def farm(terminal):
    await terminal.post("!train farm", files=FARM)
    return terminal


def neighbours(post):
    return {word: others.split(", ") for word, others in (row.split(" ≈ ") for row in post.body.splitlines())}


@pytest.mark.parametrize("driver", [DiscordDriver, SlackDriver])
async def test_the_map_comes_with_its_words_and_names_who_asked(driver, router, settings):
    async with driver(router, settings) as chat:
        await chat.say("!train farm", files=FARM)
        seen = await chat.say("!similar apple river --map")
        assert all(words in seen.text for words in ("apple ≈", "plum", "river ≈", "lake", "Asked by"))
        assert seen.files["map.png"].startswith(b"\x89PNG")


async def test_each_word_gets_a_row_and_a_speaker_offers_only_their_own(farm):
    rows = neighbours(await farm.post("!similar apple, River! apple"))
    assert {word: set(others[:3]) for word, others in rows.items()} == {
        "apple": {"plum", "pear", "fig"},
        "River": {"lake", "pond", "brook"},
    }
    bobs = await farm.post("!similar Bob apple")
    assert (bobs.voice, set(neighbours(bobs)["apple"][:2]), "pear" in bobs.body) == ("Bob", {"fig", "plum"}, False)


async def test_unknown_words_get_near_spellings(farm):
    refusal, partly = await farm.post("!similar hamer --map"), await farm.post("!similar fig Anne chizel")
    assert (refusal.ok, refusal.body, refusal.files) == (False, "“hamer” is new to farm. Did you mean hammer?", ())
    assert (list(neighbours(partly)), "Did you mean chisel?" in partly.note) == (["fig"], True)
    assert "a voice called Ann" in (await farm.post("!similar Anne fig")).note


async def test_a_blocked_word_is_not_listed_suggested_or_looked_up(farm):
    before = await farm.post("!similar apple --map")
    await farm.post("!block plum")
    after = await farm.post("!similar apple --map")
    assert neighbours(after)["apple"][:2] == [word for word in neighbours(before)["apple"] if word != "plum"][:2]
    assert after.files != before.files
    assert (await farm.post("!similar plun")).body == "“plun” is new to farm."
    assert not (await farm.post("!similar plum --map")).ok


@pytest.mark.parametrize(
    ("words", "advice"),
    [("", "Try: !similar"), ("?!", "Try: !similar"), ("a b c d e f g", "6 words at most"), ("x" * 500, "too long")],
)
async def test_bad_input_gets_a_next_step(terminal, words, advice):
    refusal = await terminal.post(f"!similar {words}")
    assert (refusal.ok, advice in refusal.body) == (False, True)


async def test_one_word_is_too_little_to_compare(terminal):
    await terminal.post("!train tiny", files={"tiny.txt": "Hello."})
    assert "too little text" in (await terminal.post("!similar hello --map")).body


async def test_a_word_that_was_taken_for_a_speaker_is_pointed_out(terminal):
    await terminal.post("!train farm", files={"farm.txt": topics.script().replace("BOB:", "HAMMER:")})
    assert "I took “hammer” for the voice" in (await terminal.post("!similar hammer fig")).note
    assert list(neighbours(await terminal.post('!similar "hammer" fig'))) == ["hammer", "fig"]


async def test_an_rnn_adds_what_it_has_learned(terminal):
    await terminal.post("!train farm --engine rnn --minutes 0.02", files={"a.txt": "\n".join(topics.varied())})
    both, counted = [await terminal.post(f"!similar apple --engine {engine}") for engine in ("rnn", "markov")]
    assert (both.note, len(neighbours(both)["apple"])) == ("", 10)
    assert both.body != counted.body
