import re

import pytest

from tests.support import news

ROW = re.compile(r"([▰▱]{10}) (\S+) <?([\d.]+)%")


@pytest.fixture
async def chat(terminal):
    await terminal.post("!train news", files={"news.txt": news.TEXT})
    return terminal


async def words(chat, command):
    return [word for _, word, _ in ROW.findall((await chat.post(command)).body)]


async def test_next_words_come_as_bars_with_the_likeliest_first(chat):
    post = await chat.post("!predict We keep hungry cats, so they")
    bars, offered, percents = zip(*(ROW.fullmatch(row).groups() for row in post.body.splitlines()), strict=True)
    assert (post.voice, offered[0], bars[0], bars[-1]) == ("news", "purr", "▰" * 10, "▱" * 10)
    assert sorted(percents, key=float, reverse=True) == list(percents)


async def test_each_blank_gets_words_of_its_own(chat):
    first, second = (await chat.post("!predict We keep tame __, ____ they bark.")).body.split("\n\n")
    assert (ROW.search(first)[2], ROW.search(second)[2]) == ("dogs", "so")


async def test_a_speaker_s_own_words_come_first(terminal):
    await terminal.post("!train play", files={"a.txt": "ANN: I like tea.\nBOB: I like rum.\n" * 30})
    assert [(await words(terminal, f"!predict {name} I like"))[0] for name in ("Ann", "Bob")] == ["tea", "rum"]


async def test_an_unknown_word_gets_near_spellings_and_a_mistyped_voice_its_name(chat):
    assert (await chat.post("!predict Its proffits")).note == "“proffits” is new to news: try profits."
    assert (await chat.post("!predict Donky said")).note.startswith("Did you mean Donkey?")


async def test_the_tree_is_a_picture(chat):
    post = await chat.post("!predict We --tree")
    assert post.files[0].data.startswith(b"\x89PNG")
    assert post.body == (await chat.post("!predict We")).body


@pytest.mark.parametrize(("text", "blank", "word"), [("Hi", "___", "Hi"), ("我爱你。", "我___你。", "爱")])
async def test_one_line_is_enough(terminal, text, blank, word):
    await terminal.post("!train tiny", files={"a.txt": text})
    assert (await words(terminal, f"!predict tiny/ {blank}"))[0] == word
    assert (await terminal.post(f"!spin tiny/ {text}")).body == text


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("!predict", "Try: !predict"),
        ("!predict a ___ b --tree", "takes no blank"),
        ("!predict " + "___ " * 5, "4 blanks at most"),
        ("!predict " + "a " * 2001, "4,000 characters"),
    ],
    ids=range(4),
)
async def test_a_mistake_is_named(terminal, command, message):
    post = await terminal.post(command)
    assert not post.ok
    assert message in post.body
