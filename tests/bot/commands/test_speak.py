import codecs

import pytest

from tests.support import samples


async def test_count_gives_a_row_for_each_line_and_a_seed_repeats_them(terminal):
    post = await terminal.post("!speak Donkey --count 20 --seed 7")
    assert len(set(post.body.splitlines())) == 20
    assert await terminal.post("!speak Donkey --count 20 --seed 7") == post


async def test_a_mistyped_voice_is_refused_with_a_hint(terminal):
    post = await terminal.post("!speak Donky")
    assert not post.ok and "Did you mean Donkey?" in post.body


async def test_about_a_name_alone_is_about_that_word(terminal):
    post = await terminal.post("!speak --about Rooster")
    assert post.voice == "bremen"
    assert "rooster" in post.body.lower()


async def test_plain_talk_is_answered_on_its_topic(terminal):
    assert "turnip" in (await terminal.post("so, is it a turnip?")).body.lower()


@pytest.mark.parametrize("text", ["Hello.", "Only this one line was ever written down here."])
async def test_a_corpus_of_one_line_is_quoted_with_a_remark(terminal, text):
    await terminal.post("!train tiny", files={"a.txt": text})
    post = await terminal.post("!speak tiny")
    assert post.body == text
    assert post.note.startswith("This is a quote")


async def test_lines_with_slurs_are_drawn_again_unless_allowed(terminal):
    slur = codecs.decode("jrgonpx", "rot13")
    await terminal.post("!train rude", files={"a.txt": " ".join(samples.sentences(f"{slur} a b c d e f g", 200))})
    lines = (await terminal.post("!speak --count 20 --seed 1")).body
    assert slur not in lines
    assert "▒" not in lines
    await terminal.post("!config slurs allow")
    assert slur in (await terminal.post("!speak --count 20 --seed 1")).body


@pytest.mark.parametrize("options", ["--temp 0", "--count 5", "--count 5 --order 1"])
async def test_a_blocked_phrase_is_avoided_though_most_lines_hold_it(terminal, options):
    await terminal.post("!train zoo", files={"a.txt": " ".join(samples.sentences("zebra " * 6 + "a b c d", 200))})
    await terminal.post("!block zebra")
    lines = (await terminal.post(f"!speak {options}")).body
    assert "zebra" not in lines
    assert "▒" not in lines


async def test_an_answer_is_never_the_message_said_back(terminal):
    message = (await terminal.post("!speak --seed 1")).body
    for _ in range(10):
        assert message.lower() not in (await terminal.post(message)).body.lower()


async def test_a_topic_that_allows_only_an_echo_is_given_up(terminal):
    message = "Quokkas hum quietly beside marmalade rivers"
    await terminal.post("!train odd", files={"a.txt": "\n\n".join([*samples.sentences("oak ash elm", 30), message])})
    assert (await terminal.post(message)).body.startswith("Today")
