import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.tokens import APART, STOP, WORD, tokenize, traits, words_of


@given(st.text() | st.text("ab Z.,'-’:;)(!?\"\n\t1寶👩\u200d🚀é\u0301"))
def test_tokens_restore_any_text(text):
    assert "".join(tokenize(text))[1:] == text


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don't, fire-breathing!", [" Don't", ",", " fire-breathing", "!"]),
        ('He said "no".', [" He", " said", ' "', "no", '"', "."]),
        (
            "Mr. Toad, Prof. Owl, U.S.A. at 7:35",
            [" Mr.", " Toad", ",", " Prof.", " Owl", ",", " U.S.A.", " at", " 7:35"],
        ),
        ("寶玉笑道。", [" 寶", "玉", "笑", "道", "。"]),
        ("hi👩‍👩‍👧🇩🇪 1️⃣", [" hi", "👩‍👩‍👧", "🇩🇪", " 1️⃣"]),
        ("<:hee:123> :tada: :)", [" <:hee:123>", " :tada:", " :)"]),
        ("नमस्ते दुनिया", [" नमस्ते", " दुनिया"]),
    ],
)
def test_words_marks_and_emoji_stay_whole(text, tokens):
    assert tokenize(text) == tokens


def test_look_ups_ignore_case_and_the_spacing_of_words_but_not_of_marks():
    assert words_of([" DON’T", "don't", ' "', '"']) == ["don't", "don't", ' "', '"']


def test_an_ellipsis_ends_no_sentence_and_a_chinese_character_is_a_word():
    assert [traits(token) & STOP for token in (".", "?!", "...", " Mr.")] == [STOP, STOP, 0, 0]
    assert traits("玉") == WORD | APART
