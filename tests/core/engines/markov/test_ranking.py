import re
from statistics import mean

import numpy as np
import pytest

from core.engines.api import Request
from core.engines.choose import length_and_staleness
from core.engines.markov.speech import draw_line
from core.engines.standalone import StandaloneVoice
from core.index.costs import phrasing_cost
from core.index.recent import remembered
from core.index.speakers import build_voices
from core.index.suffix_index import SuffixIndex
from core.index.tokenized import Prompt
from core.style import Style
from tests.support.engines import say
from tests.support.play import SOURCE, TEXTS, channel, words
from tests.support.samples import sentences


def cost(model, text, speaker=None):
    tokens = np.pad(Prompt(model, text).numbers, 1)
    return phrasing_cost(model.plain_index, *model.rows_of(speaker), tokens) + length_and_staleness(
        StandaloneVoice(model), Request(), text
    )


def runs(lines, length):
    return [" ".join(said[at : at + length]) for said in map(words, lines) for at in range(len(said) - length + 1)]


def joins_a_line(lines):
    return sum(f" {run} " not in SOURCE for run in runs(lines, 4)) / len(runs(lines, 4))


def test_ranked_lines_have_fewer_joins_and_a_member_can_ask_for_more(play):
    def said(**style):
        return [say(play, 0, "", Style(**style), seed).text for seed in range(60)]

    first_found = [draw_line(play, 0, Prompt(play, ""), Style(), seed).text for seed in range(60)]
    assert joins_a_line(said()) < 0.85 * joins_a_line(first_found)
    assert joins_a_line(said()) < joins_a_line(said(temperature=1.5)) < joins_a_line(said(order=1))
    assert 8 <= mean(len(line.split()) for line in said()) <= 18


def test_a_question_is_not_joined_to_a_statement():
    model = SuffixIndex.build(
        ["Why did we go to the mill at night?", "Must they go to the pond by day?", "I go to the pond by day."]
    )
    assert cost(model, "Why did we go to the pond by day?") < cost(model, "Why did we go to the pond by day.") - 2


def test_a_join_costs_less_the_more_the_pieces_share():
    ends = ["a b c d e f g.", "x b c d e y z.", "f e d c b a h.", "x c b a d y z."]
    model = SuffixIndex.build(ends)
    assert cost(model, "a b c d e y z.") < cost(model, "a b c d y z e.")


def test_a_line_does_not_end_in_a_comma_if_it_can_help_it():
    model = SuffixIndex.build(
        [text[:-1] + ",."[number % 2] for number, text in enumerate(sentences("oak ash elm", 80))]
    )
    assert all(line.endswith(".") for line in channel(model, None, 20)[0])


def test_a_voice_prefers_the_words_that_are_its_own():
    ann, bob = sentences("oak cod", 100), sentences("cod", 100, seed=1)
    model = build_voices(ann + bob, ["Ann"] * 100 + ["Bob"] * 100, {})[0]
    said = words(" ".join(channel(model, 0, 30)[0]))
    assert said.count("oak") > 1.2 * said.count("cod")


def test_a_small_voice_borrows_phrasing_from_its_corpus_but_no_words(play):
    borrowed = set()
    for voice in range(1, 5):
        own = " ".join(text for text, speaker in zip(TEXTS, speakers_of(play), strict=True) if speaker == voice)
        said = channel(play, voice, 200)[0]
        assert set(words(" ".join(said))) <= set(words(own))
        borrowed |= {run for run in runs(said, 3) if f" {run} " in SOURCE} - set(runs([own], 3))
    assert borrowed


def speakers_of(model):
    return model.speaker_at()[model.index.tokens[: model.size] == 0]


def test_a_channel_hears_no_line_twice_and_fewer_phrases_twice(play):
    said, recent = channel(play, 0, 200)
    forgetful = [say(play, 0, "", Style(), seed).text for seed in range(200)]
    assert len(set(said)) == 200
    assert len(set(runs(said, 3))) > 1.1 * len(set(runs(forgetful, 3)))
    assert len(recent) <= 2048
    assert not re.search(rb"[a-z ]{8}", recent)


def test_the_record_holds_for_another_model(play):
    line = say(play, None, "", Style(), 1)
    other = SuffixIndex.build([line.text.upper(), "Aardvarks amble."])
    recent = remembered(b"", other.plain_index, Prompt(other, line.text).numbers)
    assert say(play, None, "", Style(), 1, recent=recent).text != line.text


@pytest.mark.parametrize("recent", [b"x", bytes(4096), b"\xff" * 2048])
def test_a_damaged_record_does_no_harm(play, recent):
    said, after = channel(play, 0, 3, recent)
    assert len(set(said)) == 3
    assert len(after) == 2048


@pytest.mark.parametrize("style", [Style(), Style(temperature=0), Style(order=1), Style(order=5, temperature=0.2)])
def test_an_unwanted_line_is_drawn_again_even_if_most_are(style):
    model = SuffixIndex.build(sentences("zebra " * 12 + "oak ash elm yew", 200))
    for seed in range(3):
        line = say(model, None, "", style, seed, barred=lambda text: "zebra" in text)
        assert "zebra" not in line.text
        assert not line.unwanted


def test_if_every_line_is_unwanted_the_best_is_given_and_marked(play):
    line = say(play, 0, "", Style(), 1, barred=lambda text: True)
    assert line.unwanted
    assert line.text == say(play, 0, "", Style(), 1).text
