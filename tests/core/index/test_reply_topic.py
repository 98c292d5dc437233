import pytest

from core.index.reply_topic import ReplyTopic, is_echo
from core.lines import Line


def topic(model, text, recent=b"", barred=lambda word: False):
    return ReplyTopic(model, text).topic(None, recent, barred)


@pytest.mark.parametrize(
    ("text", "word"),
    [("is the zyzzyva a turnip?", "turnip"), ("so, a wheelbarrow", "wheelbarrow"), ("zyzzyva 🦓", ""), ("", "")],
)
def test_the_topic_is_the_known_word_that_says_most(play, text, word):
    assert topic(play, text)[0] == word


def test_a_topic_wears_out(play):
    recent, topics = b"", []
    for _ in range(4):
        word, recent = topic(play, "the wheelbarrow in the ditch", recent)
        topics.append(word)
    assert {"wheelbarrow", "ditch"} <= set(topics)


def test_a_blocked_word_is_no_topic(play):
    assert topic(play, "the turnip", barred="turnip".__eq__)[0] == "the"


@pytest.mark.parametrize(
    ("message", "line", "echo"),
    [
        ("I am going to Bremen", "I AM going to Bremen!", True),
        ("I am going to Bremen", "Well, I am going to Bremen, and nobody has been able to stop me.", True),
        ("today I am going to Bremen to be a musician, he said", "I am going to be a musician.", True),
        ("I am going to Bremen", "Bremen is where I am to be famous.", False),
        ("a turnip", "I have a turnip on a string.", False),
        ("", "Hello.", False),
    ],
)
def test_an_echo_is_told_from_an_answer(play, message, line, echo):
    assert is_echo(line, [Line(message)]) is echo
