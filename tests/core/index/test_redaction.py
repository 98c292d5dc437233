from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.index.redaction import message_numbers
from core.index.suffix_index import SuffixIndex
from core.lines import Line
from core.text.tokens import PLACEHOLDER

FILLER = {
    "en": ["I think that it is in the house", "and you have to be there with me", "it was not for you"],
    "de": ["ich glaube das ist nicht so", "und dann sind wir mit dem Hund da", "es war auch nur für dich"],
}


def index_of(lines):
    return SuffixIndex.build([line.text for line in lines], message_numbers(lines))


def kept(*texts, language="en"):
    """The last text, as the index of a chat has it."""
    model = index_of([Line(text, author="irc:ann") for text in [*FILLER[language] * 3, *texts]])
    rows = "".join(model.token(token) or "\n" for token in model.index.tokens[: model.size].tolist())
    return rows.splitlines()[-1].strip().replace(PLACEHOLDER, "_")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("you have a lovely garden", "you have a lovely garden"),
        ("ask Quillfeather about it", "ask _ about it"),
        ("try hunter2", "_ _"),
        ("try _zxqv_", "try _"),
        ("try blue$sky", "try _$_"),
        ("meet at Maple Lane tonight", "meet at _ _ tonight"),
        ("I think that it is 12 maple lane", "I think that it is _ _ _"),
        ("my password: correct horse battery", "my password: _ _ _"),
        ("so lovely :smile: 🎉", "so lovely :smile: 🎉"),
    ],
)
def test_what_is_left_of_a_message(text, left):
    assert kept(text) == left


def test_a_word_is_ordinary_in_the_chats_own_language():
    assert kept("der Kuchen von Zwiebelfisch", language="de") == "der Kuchen von _"
    assert kept("Kuchen") == "_"


def test_it_takes_three_separate_messages():
    assert kept("zorblax zorblax zorblax", "a zorblax") == "a _"
    assert kept("zorblax!", "the Zorblax", "a zorblax") == "a zorblax"


def test_a_long_message_that_was_cut_into_lines_is_one_message():
    lines = [Line(f"zorblax {word} " + "and so on " * 150, author="irc:ann") for word in ("one", "two", "three")]
    assert index_of(lines).frequency("zorblax") == 0


@given(
    st.lists(
        st.lists(st.sampled_from(["the", "7", "42", "zq1", "ZQ1", "qzx", "qzxy", ",", "猫"]), min_size=1), min_size=1
    )
)
def test_no_code_that_few_messages_use_is_anywhere_in_the_index(messages):
    model, users = index_of([Line(" ".join(words), author="irc:ann") for words in messages]), defaultdict(set)
    for number, words in enumerate(messages):
        for word in words:
            users[word.lower()].add(number)
    spellings = set(model.words())
    assert {word for word in spellings - {"the", "猫"} if word.isalnum() and len(users[word]) < 3} == set()
    assert {word for word in ("zq1", "qzx", "qzxy") if len(users[word]) >= 3} <= spellings
    assert model.words_a_line().tolist() == [len(words) for words in messages]
