import numpy as np
import pytest

from core.engines.rnn.engine import RnnEngine
from core.engines.standalone import StandaloneVoice
from core.index.suffix_index import SuffixIndex
from core.tools import vectors
from core.tools.embeddings import by_family
from core.tools.neighbours import Neighbourhood
from core.tools.spelling import Speller
from core.tools.vectors import WordVectors
from core.tools.vocabulary import Vocabulary
from tests.support import rnn, topics


def nearest(lines, word, count=3):
    model = SuffixIndex.build(lines)
    counted = WordVectors(model)
    around = Neighbourhood(model, None, counted.vocabulary)
    return [other for other, _ in around.nearest([around.family_of(word)], counted.by_family)[0]][:count]


@pytest.mark.parametrize("group", topics.GROUPS)
def test_a_words_neighbours_are_those_used_like_it(group):
    word, *others = group.split()
    assert set(nearest(topics.lines(), word.upper())) == set(others)


def test_a_sample_of_each_words_uses_is_enough(monkeypatch):
    monkeypatch.setattr(vectors, "_MOST_IN_ALL", 400)
    assert set(nearest(topics.lines(3000), "apple")) == {"plum", "pear", "fig"}


@pytest.mark.parametrize(
    ("lines", "word", "wanted"),
    [
        (["他吃了梨。", "他吃了桃。", "船在河上。", "船在湖上。"], "梨", "桃"),
        (["Он съел грушу утром.", "Он съел сливу утром.", "Лодка у реки.", "Лодка у озера."], "грушу", "сливу"),
        (["so funny😂 mate", "so funny🤣 mate", "bad news 😢 today", "bad news 😭 today"], "😂", "🤣"),
    ],
)
def test_any_script_will_do(lines, word, wanted):
    assert nearest(lines * 3, word, 1) == [wanted]


@pytest.mark.parametrize(
    ("text", "one", "other", "kin"),
    [
        ("the king and the kings of it", "king", "kings", True),
        ("das Haus und die Häuser", "haus", "häuser", True),
        ("el gato y la gata de que", "gato", "gata", True),
        ("king kings zork blip", "king", "kings", False),  # no language that has a stemmer
        ("the willing and it" + " will" * 9, "will", "willing", False),  # a stop word
    ],
)
def test_inflections_are_grouped_in_the_corpuss_own_language(text, one, other, kin):
    model = SuffixIndex.build([text])
    around = Neighbourhood(model, None, Vocabulary(model))
    assert (around.family_of(one) == around.family_of(other)) == kin


@pytest.mark.parametrize("lines", [["?"], ["Hee"], ["Hee haw."], ["ha ha ha"] * 20, topics.lines(20)])
def test_vectors_are_of_length_one_or_nothing_and_always_the_same(lines):
    first, second = (WordVectors(SuffixIndex.build(lines)).by_family for _ in range(2))
    assert set(np.linalg.norm(first, axis=1).round(4)) <= {0, 1}
    assert np.array_equal(first, second)


def test_the_rnns_embeddings_group_words_too_and_leave_out_rare_ones():
    model, vocabulary = rnn.corpus(), Vocabulary(rnn.corpus())
    voice = StandaloneVoice(model, trained=rnn.trained(rnn.CPU).result([]).weights)
    learned = by_family(*RnnEngine(rnn.CPU).embeddings(voice), vocabulary)
    around = Neighbourhood(model, None, vocabulary)
    assert {word for word, _ in around.nearest([around.family_of("red")], learned)[0][:2]} == {"old", "wet"}
    assert not learned[around.family_of("Zed10")].any()


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("cst", ["cat", "cot", "cut"]),
        ("LODNON", ["London"]),
        ("elefant", ["elephant"]),
        ("dgo", ["dog"]),
        ("xyz", []),
        ("a", []),
        ("", []),
        ("cat" * 100, []),
    ],
)
def test_near_spellings_come_commonest_first_as_the_corpus_writes_them(typed, wanted):
    model = SuffixIndex.build(["Cat cut cot cot, my cat and my cat in London.", "An elephant, a dog."])
    assert Speller(model).near(typed) == wanted
