from functools import partial

import numpy as np
import pytest

from core.engines.rnn.scoring import by_network
from core.engines.rnn.speech import RnnSpeech
from core.tools.grammar import Grammar, NGram
from core.tools.guessing import blank_words, next_words
from core.tools.passage import Passage
from core.tools.scoring import mixed
from tests.support.rnn import CPU, NOUNS, corpus, trained


@pytest.fixture(scope="module")
def scorer():
    model = corpus()
    by = RnnSpeech(trained(CPU).result(["Ann", "Bob"]).weights, model, ["Ann", "Bob"], {}, CPU).predictors(0)
    return mixed(Grammar(model), [NGram(table) for table in by.n_grams]).joined(by.mix[0], partial(by_network, by))


def test_the_network_sees_further_back_than_the_n_grams(scorer):
    def chances_of_echo(by, noun):
        passage = Passage(f"The {noun} saw my red hat in Rome, said that ___.", by.grammar)
        at = passage.tokens.index("___")
        guesses = (next_words(by, passage.words[:at]), blank_words(by, passage, at))
        return [chances[words == by.grammar.number(f" {noun}")].sum() for words, chances in guesses]

    network, n_grams = (
        np.mean([chances_of_echo(by, noun) for noun in NOUNS["Ann"]], 0) for by in (scorer, scorer.rough)
    )
    assert (network > 1.5 * n_grams).all()


def test_a_row_of_words_scores_as_they_do_one_by_one(scorer):
    _, network = scorer.parts[-1]
    texts = ["The yew saw my red hat", "The cod hid no wet hat"]
    lines = np.stack([Passage(text, scorer.grammar).words for text in texts])
    together = network(lines[:, :2], np.stack((lines[:, 2:], lines[::-1, 2:]), axis=1))[:, 0]
    apart = [network(lines[:, :at], lines[:, None, at : at + 1])[:, 0, 0] for at in range(2, lines.shape[1])]
    assert together == pytest.approx(np.transpose(apart), rel=1e-3)
