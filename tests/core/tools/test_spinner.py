import re
from functools import cache
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.index.suffix_index import SuffixIndex
from core.text.censor import Censor
from core.tools.grammar import Grammar, NGram
from core.tools.scoring import Window, mixed
from core.tools.spinner import TRIGRAM, Spinner
from core.tools.thesaurus import Synonyms, Thesaurus
from core.tools.vectors import WordVectors
from tests.support import news

ARTICLE = " ".join(news.LINES[:20])


@cache
def thesaurus():
    grammar = news.scorer().grammar
    counted = WordVectors(grammar.model)
    return Thesaurus(grammar, counted, counted.by_family)


def draft(text, *groups, rate=1, window=None, seed=0, blocked=()):
    synonyms = Synonyms(group.split(", ") for group in groups)
    spinner = Spinner(news.scorer(), thesaurus(), synonyms, Censor(blocked=blocked), np.random.default_rng(seed))
    return spinner.spin(text, rate, window or Window())


def changes(text, **how):
    return set(re.findall(r"\[(\w+) → (\w+)\]", draft(text, **how).written(diff=True)))


@pytest.mark.parametrize("window", [None, TRIGRAM, Window(0, 2)])
def test_the_rate_is_the_share_of_words_changed(window):
    words = ARTICLE.split()
    for rate in (0, 0.1, 0.2):
        spun = draft(ARTICLE, rate=rate, window=window).written().split()
        assert sum(old != new for old, new in zip(words, spun, strict=True)) == round(rate * len(words))


def test_a_word_gives_way_to_one_that_is_used_like_it_but_never_to_its_opposite():
    made = set().union(*(changes(ARTICLE, seed=seed) for seed in range(5)))
    assert set() < {new for old, new in made if old == "firm"} <= {"company", "business"}
    assert {new for old, new in made if old == "grew"} == {"rose"}


@pytest.mark.parametrize("window", [None, TRIGRAM])
def test_names_numbers_and_negations_neither_go_nor_come(window):
    touched = {word for seed in range(5) for change in changes(ARTICLE, seed=seed, window=window) for word in change}
    assert "big" in touched
    assert not touched & {"Oslo", "Lima", "Rome", "3", "7", "one", "not", "points"}


@pytest.mark.parametrize(
    ("text", "spun"),
    [
        ('  Hot tea,\t"hot"  (hot)!\n\n\nHOT TEA \n', '  Icy tea,\t"icy"  (icy)!\n\n\nICY TEA \n'),
        ("It is a hot day and an old hat.", "It is an icy day and a used hat."),
        ("A hot day is a “hot” day. IT IS A HOT DAY", "An icy day is an “icy” day. IT IS AN ICY DAY"),
        ("It is a herb, with plan A hot.", "It is an heirloom, with plan A icy."),
        ("Hot Wheels are hot, says Mr Old.", "Hot Wheels are icy, says Mr Old."),
        ("See hot.com, `hot`, @hot, #hot or /a/hot: hot", "See hot.com, `hot`, @hot, #hot or /a/hot: icy"),
        ("They give up, and give.", "They quit, and give."),
        ("Das Haus ist da.", "Das Heim ist da."),
        ("我很高兴，不高。", "我很快乐，不高。"),
    ],
)
def test_a_listed_synonym_is_written_as_its_place_needs(text, spun):
    groups = ["hot, icy", "old, used", "herb, heirloom", "give up, quit", "Haus, Heim", "高兴, 快乐"]
    assert draft(text, *groups).written() == spun


def test_a_listed_synonym_comes_before_the_corpus_s_guesses():
    spun = draft("The firm made a big engine in Oslo.", "engine, turbine", rate=0.1)
    assert spun.written(diff=True) == "The firm made a big [engine → turbine] in Oslo."


@pytest.mark.parametrize("window", [None, TRIGRAM])
def test_nothing_blocked_is_brought_in(window):
    for seed in range(8):
        spun = draft("The firm made a big engine.", seed=seed, window=window, blocked=("company", "a huge")).written()
        assert "business" in spun
        assert not re.search("company|a huge", spun)


def test_a_name_in_a_script_without_spaces_or_capitals_stays_whole():
    parts = [["寶玉", "黛玉"], "忙便就又也還", "走跑來行奔趕", "到進向往回去", ["房中。", "園中。"]]
    model = SuffixIndex.build(["".join(line) for line in product(*parts)])
    grammar = Grammar(model)
    alike = {grammar.number(old): {grammar.number(new): 1} for old, new in ("寶黛", "走跑")}
    known = SimpleNamespace(near=lambda word: alike.get(word, {}), ordinary=model.words())
    spinner = Spinner(mixed(grammar, [NGram.of(model)]), known, Synonyms([]), Censor(), np.random.default_rng(0))
    assert spinner.spin("寶玉忙走到房中。", 1, Window()).written() == "寶玉忙跑到房中。"


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["firm", "big", "a", "A", " ", "\n", ". ", '"', "İ", "ß"]) | st.text(max_size=3)))
def test_any_text_is_the_same_outside_its_changes(parts):
    text = "".join(parts).replace("→", "")
    marked = draft(text).written(diff=True)
    assert re.sub(r"\[(\w+) → \w+\]", r"\1", marked) == text
