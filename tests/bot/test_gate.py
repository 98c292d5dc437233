import codecs
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.gate import prepare
from bot.messages import File, Reply
from bot.platforms.discord.dialect import DIALECT as DISCORD
from bot.platforms.slack.markup import DIALECT as SLACK
from bot.platforms.terminal.session import DIALECT as TERMINAL
from core.config import Config

SLUR = codecs.decode("jrgonpx", "rot13")
PIECES = [
    *(
        "@",
        "everyone",
        "here",
        "<",
        ">",
        "<@1>",
        "<@&2>",
        "<!channel>",
        "!",
        "ban",
        "*",
        "_",
        "`",
        "\\",
        "&",
        "\n",
        " ",
    ),
    *("http", "://", "https://a.example/x", "www.", "discord.gg/", "x", "\x1b[2J", "\u202e", "\u200b", "😀", SLUR),
]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@pytest.mark.parametrize("dialect", [DISCORD, SLACK, TERMINAL])
@given(text=TEXT, repeat=st.sampled_from([1, 1, 400]), note=TEXT, voice=st.none() | TEXT, asker=st.none() | TEXT)
def test_nothing_harmful_gets_through(dialect, text, repeat, note, voice, asker):
    post = prepare(
        Reply(text * repeat, note=note * repeat, voice=voice, asked_by=asker, files=(File(text, b""),)), dialect
    )
    for shown in (post.text, post.labelled, post.voice or "", *(file.name for file in post.files)):
        assert not re.search(rf"@everyone|@here|<[@!]|https?://|discord\.gg/|[\x1b\u202e]|\b{SLUR}\b", shown)
    assert post.text
    assert not (dialect.public and post.text.startswith("!"))
    assert (
        not dialect.limit
        or max(len(one.encode("utf-16-le")) for one in (post.text, post.labelled)) <= 2 * dialect.limit
    )


def test_text_too_long_for_a_message_comes_whole_in_a_file():
    text = "\n".join(f"Line *{number}* of many." for number in range(300))
    post = prepare(Reply(text), DISCORD)
    assert post.files == (File("bray.txt", text.encode()),)
    assert post.text.startswith(r"Line \*0\* of many.")


def test_emoji_and_file_names_survive():
    assert prepare(Reply("See shrek.txt 👩‍👩‍👧 <:hee:12>"), DISCORD).text == "See shrek.txt 👩‍👩‍👧 <:hee:12>"


def test_an_admin_can_allow_slurs():
    assert prepare(Reply(SLUR), TERMINAL).text == "▒▒▒"
    assert prepare(Reply(SLUR), TERMINAL, Config(slurs=True)).text == SLUR


@pytest.mark.parametrize("dialect", [DISCORD, SLACK])
@pytest.mark.parametrize("link", ["example.de/x", "example.com", "example.zip", "example.com.zip", "a.md/example.com"])
def test_no_part_of_a_reply_holds_a_bare_link(dialect, link):
    for reply in Reply(link), Reply(link, voice=link), Reply("Hi", note=link, asked_by=link), Reply(f"No “{link}”."):
        assert not re.search(r"example\.\w", prepare(reply, dialect).labelled)
