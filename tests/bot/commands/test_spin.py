from dataclasses import replace

import pytest

from bot.messages import RepliedTo
from bot.platforms.terminal.session import TerminalChat, TerminalSession
from tests.support import news
from tests.support.discord_driver import DiscordDriver
from tests.support.slack_driver import SlackDriver

ARTICLE = "\n\n".join(news.LINES[:100])


@pytest.fixture
async def chat(terminal):
    await terminal.post("!train news", files={"news.txt": news.TEXT})
    return terminal


async def test_a_seed_repeats_a_spin_and_diff_marks_the_same_changes(chat):
    first, again, other = [await chat.post(f"!spin --seed {seed}", files={"a.txt": ARTICLE}) for seed in (1, 1, -2)]
    assert first == again != other
    words = len(ARTICLE.split())
    assert first.note == f"Changed {round(0.1 * words)} of {words} words."
    marked = await chat.post("!spin news --seed 1 --diff", files={"a.txt": ARTICLE.encode("utf-16")})
    pairs = zip(ARTICLE.split(), first.body.split(), strict=True)
    assert marked.body.count(" → ") == sum(old != new for old, new in pairs)


@pytest.mark.parametrize("voice", ["", "news ", "news/ "])
@pytest.mark.parametrize("text", ['"Look,"  she said --wait -- it\'s\n\n  a  “big” one.', "A  b\n\tc."])
async def test_typed_text_keeps_its_spacing_dashes_and_quotes(chat, voice, text):
    assert (await chat.post(f"!spin --rate 0 {voice}{text}")).body == text


async def test_a_list_of_synonyms_is_used_until_it_is_forgotten(chat):
    spin = "!spin The firm made a big engine in Oslo. --seed 1"
    await chat.post("!train news --synonyms", files={"list.txt": "big; enormous"})
    assert (await chat.post(spin)).body == "The firm made an enormous engine in Oslo."
    await chat.post("!forget news list.txt")
    assert "enormous" not in (await chat.post(spin)).body


async def test_a_reply_spins_the_message_that_it_answers(chat):
    async def replied():
        return RepliedTo("Its profits rose.")

    for command, spun in ("!spin news --rate 1", "Its earnings grew."), ("!spin Its earnings", "Its profits"):
        answer, message = TerminalChat(False, print), TerminalSession(chat.router, chat.space).message(command)
        await chat.router.on_message(replace(message, replied=replied), answer)
        assert answer.answer.body == spun


@pytest.mark.parametrize("driver", [DiscordDriver, SlackDriver])
async def test_an_attached_article_comes_back_whole_and_names_who_asked(driver, router, settings):
    async with driver(router, settings) as chat:
        seen = await chat.say("!spin --rate 0", files={"a.txt": (ARTICLE * 3).encode()})
    assert seen.files["bray.txt"].decode() == ARTICLE * 3
    assert "Asked by" in seen.text


async def test_when_too_little_can_change_it_says_what_would_help(chat):
    post = await chat.post("!spin Nothing here is knwon to the compny")
    assert post.body == "Nothing here is knwon to the compny"
    assert "Changed 0 of 7 words" in post.note
    assert "!train --synonyms" in post.note


@pytest.mark.parametrize(
    ("command", "data", "message"),
    [
        ("!spin", None, "typed, attached or replied to"),
        ("!spin Donkey", None, "typed, attached or replied to"),
        ("!spin a b --window wide", None, "Try: --window 3,2"),
        ("!spin a b --window 1,1 --engine rnn", None, "Leave out one or the other"),
        ("!spin missing.txt", None, "There is no file at missing.txt"),
        ("!spin Donky", "Hello.", "Did you mean Donkey?"),
        ("!spin", "", "is empty"),
        ("!spin", b"\x89PNG\r\n\x1a\n" + bytes(100), "is an image"),
        ("!spin", "word " * 9000, "40,000 characters at most"),
        ("!spin", "word " * 500_000, "limit of 2 MB"),
    ],
    ids=range(10),
)
async def test_a_mistake_is_named(terminal, command, data, message):
    post = await terminal.post(command, files=None if data is None else {"a.txt": data})
    assert not post.ok
    assert message in post.body


@pytest.mark.parametrize("command", ["spin", "predict"])
async def test_a_word_like_an_option_is_named(chat, command):
    post = await chat.post(f"!{command} news the firm --loudly 3")
    assert "“--loudly” is no option" in post.note if command == "spin" else "has no option “--loudly”" in post.body


async def test_options_in_an_attached_article_are_its_text(chat):
    text = "Run it with --count 3 and --temp 2."
    assert (await chat.post("!spin --rate 0", files={"a.txt": text})).body == text
