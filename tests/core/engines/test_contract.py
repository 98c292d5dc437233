"""What holds for every engine, including a prompted one that does nothing but quote its prompt."""

import random
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from core.engines.api import Candidate, Request, load_engine
from core.engines.choose import choose_line, passes_guard
from core.engines.markov.speech import MarkovEngine
from core.engines.rnn.engine import RnnEngine
from core.engines.setup import ModelSetup
from core.engines.specs import ENGINES
from core.engines.standalone import StandaloneVoice
from core.index.redaction import message_numbers
from core.index.suffix_index import SuffixIndex
from core.lines import Line
from core.style import Style
from core.text.tokens import PLACEHOLDER
from tests.support import rnn
from tests.support.play import words
from tests.support.prompted import QuotingEngine

NAMES = ["Ann", "Bob"]
SOURCE = f" {' '.join(words(' '.join(rnn.echoes()[0])))} "


@pytest.fixture(scope="module")
def voice():
    return StandaloneVoice(rnn.corpus(), 0, NAMES, trained=rnn.trained(rnn.CPU).result(NAMES).weights)


@pytest.fixture(params=["markov", "rnn", "prompted"])
def engine(request):
    return {"markov": MarkovEngine(), "rnn": RnnEngine(rnn.CPU), "prompted": QuotingEngine()}[request.param]


def say(engine, voice, barred=lambda text: False, **request):
    return choose_line(engine, voice, Request(**request), barred)


def test_a_seed_repeats_a_line_and_other_seeds_vary_it(engine, voice):
    lines = [say(engine, voice, seed=seed).text for seed in range(6)]
    assert lines == [say(engine, voice, seed=seed).text for seed in range(6)]
    assert len(set(lines)) > 3


@pytest.mark.parametrize("chat", [False, True])
def test_no_line_copies_the_corpus(engine, voice, chat):
    for seed in range(6):
        line = words(say(engine, replace(voice, chat=chat), seed=seed).text)
        run = min(15, int(0.7 * len(line))) + 1
        assert not any(f" {' '.join(line[at : at + run])} " in SOURCE for at in range(len(line) - run + 1))


def test_words_that_the_corpus_lacks_are_no_loop(engine, voice):
    assert say(engine, voice, prompt="Zyzzyva quokka axolotl").text.startswith("Zyzzyva quokka axolotl ")


@pytest.mark.parametrize("temperature", [0, 1])
def test_a_barred_line_is_drawn_again(engine, voice, temperature):
    assert "yew" in say(engine, voice, lambda text: "yew" not in text, style=Style(temperature=temperature)).text


def test_a_recent_line_is_not_said_again_and_a_turn_is_not_said_back(engine, voice):
    line = say(engine, voice)
    assert say(engine, voice, recent=line.recent).text != line.text
    assert say(engine, voice, history=[Line(line.text)]).text != line.text


def test_an_engine_keeps_nothing_of_a_voice_outside_its_cache(engine, voice):
    """An erasure drops the cache's entries, and gives the engine an index without the erased lines."""
    assert "yew" in say(engine, voice, lambda text: "yew" not in text).text
    left = SuffixIndex.build([text for text in rnn.echoes()[0] if "yew" not in text])
    erased = replace(voice, index=left, speaker=None, cache={})
    assert not any("yew" in say(engine, erased, seed=seed).text for seed in range(10))


@pytest.mark.parametrize("name", ENGINES)
def test_each_listed_engine_loads(name):
    assert callable(load_engine(name, "cpu", ModelSetup("any", url="http://127.0.0.1:1")).draw)


def test_an_engine_may_be_absent(monkeypatch):
    monkeypatch.setitem(sys.modules, "core.engines.absent", SimpleNamespace(load=lambda device, model: None))
    assert load_engine("absent", "cpu", ModelSetup()) is None


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("One two three four five six seven eight.", False),
        ("ONE, two; three four five six seven... eight!", False),
        ("One two three four qq five six seven eight.", True),  # an unknown word ends a run
        ("One two three four five six seven eight qa qb qc qd.", True),  # and counts towards the length
        ("One two qa qb qc three.", True),
        ("One two qa qa qa three.", False),
    ],
)
def test_the_guard_takes_text(text, passes):
    voice = StandaloneVoice(SuffixIndex.build(["One two three four five six seven eight nine."]))
    assert passes_guard(voice, Request(), Candidate(text)) is passes


def test_no_engine_can_quote_a_chat_or_say_a_placeholder():
    lines = [
        Line(f"we hid the key under stone q{number}", author="irc:ann")
        for number in random.Random(0).sample(range(99), 5)
    ]
    voice = StandaloneVoice(SuffixIndex.build([line.text for line in lines], message_numbers(lines)), chat=True)
    assert all(PLACEHOLDER in text for text in voice.index.line_texts())
    for candidate in (Candidate("we hid the key", quoted=True), Candidate(f"ask about {PLACEHOLDER} one day")):
        assert not passes_guard(voice, Request(), candidate)
