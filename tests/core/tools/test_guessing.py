import numpy as np
import pytest

from core.tools.guessing import blank_words, next_words
from core.tools.passage import Passage
from tests.support import news


def guessed(text):
    scorer = news.scorer()
    passage = Passage(text, scorer.grammar)
    blank = "___" in text
    words, chances = (
        blank_words(scorer, passage, passage.tokens.index("___")) if blank else next_words(scorer, passage.words)
    )
    spelled = scorer.grammar.model.words()
    return {spelled[word]: chance for word, chance in zip(words, chances, strict=True)}


def test_next_words_have_the_corpus_s_proportions_and_sum_to_one():
    chances = guessed("Its profits")
    for word in ("rose", "grew", "fell", "dropped"):
        share = news.TEXT.count(f"profits {word}") / news.TEXT.count("profits")
        assert chances[word] == pytest.approx(share, abs=0.1)
    assert sum(chances.values()) == pytest.approx(1)


@pytest.mark.parametrize(("sound", "animal"), [("purr", "cats"), ("bark", "dogs")])
def test_a_blank_heeds_a_word_far_to_its_right(sound, animal):
    assert next(iter(guessed(f"We feed tame ___, so they {sound}."))) == animal


def test_after_a_full_stop_prose_begins_a_new_sentence():
    assert next(iter(guessed("Its profits rose by 3 points."))) == "we"


def test_an_unknown_word_is_read_as_one_of_the_class_that_it_looks_like():
    assert next(iter(guessed("Its profits rose by 55"))) == "points"


def test_a_passage_finds_each_token_in_the_text():
    text = "  A title\n\n\t“Odd”   text,\nwrapped. 我们 e\u0301 \u0301 ok?"
    passage = Passage(text, news.scorer().grammar)
    assert [text[start : passage.end(at)] for at, start in enumerate(passage.starts)] == passage.tokens
    assert "".join(passage.tokens) == "".join(text.split())
    assert np.count_nonzero(passage.words == 0) == 4
