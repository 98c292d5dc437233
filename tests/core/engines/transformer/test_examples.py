import pytest

from core.engines.api import Request
from core.engines.standalone import StandaloneVoice
from core.engines.transformer.examples import Examples
from core.engines.transformer.prompt import asks_open_question, asks_to_recall, prompt_for
from core.index.speakers import build_voices
from core.lines import Line
from core.text.censor import Censor
from tests.support.play import SPEECHES, TEXTS


def voice_of(texts, names=None):
    index, speakers, _ = build_voices(texts, names or [None] * len(texts), {})
    return StandaloneVoice(index, 0 if speakers else None, [speaker.name for speaker in speakers], title="tale")


DONKEY = voice_of(TEXTS, [name for name, _ in SPEECHES])


def test_examples_are_the_voices_own_lines_from_all_over_the_corpus():
    own = [text for name, text in SPEECHES if name == "DONKEY"]
    places = [next(at for at, text in enumerate(own) if one.line in text) for one in Examples(DONKEY).typical(Censor())]
    assert [3 * at // len(own) for at in places] == [0, 0, 0, 1, 1, 1, 2, 2, 2]


def test_a_question_brings_the_lines_that_bear_on_it_unless_they_are_blocked():
    examples, question = Examples(DONKEY), "What is wrong with a wheelbarrow?"
    assert "wheelbarrow" in examples.related(question, Censor())[0].line
    assert "wheelbarrow" not in str(examples.related(question, Censor(blocked=("wheelbarrow",))))
    assert examples.related("How are you?", Censor()) == []


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Hello there."], "Hello there."),
        (["The sea was grey that morning, and nobody spoke of the wreck."] * 3, "You are the narrator, from Tale."),
        (["Der Hund ist nicht mit der Katze in das Haus gegangen, und sie war froh."] * 20, "Answer in German."),
        (["x" * 5000 + "."], "What is on your mind?"),
    ],
)
def test_any_corpus_gives_a_short_prompt(texts, expected):
    voice = voice_of(texts)
    prompt = str(prompt_for(voice, Request(), Examples(voice)).messages())
    assert expected in prompt and len(prompt) < 1500


def test_turns_alternate_and_a_long_history_is_cut():
    history = [Line("a " * 2000, name) for name in ("DONKEY", "DONKEY", None, "CAT", "DONKEY", None) * 2]
    messages = prompt_for(DONKEY, Request(history=history), Examples(DONKEY)).messages()
    assert [one["role"] for one in messages[1:]] == ["user", "assistant"] * (len(messages) // 2 - 1) + ["user"]
    assert len(str(messages)) < 4000


@pytest.mark.parametrize(
    ("message", "is_open", "recalls"),
    [
        ("whats your fav snack", True, False),
        ("If you could fly, where would you go?", True, False),
        ("What’s my name?", True, True),
        ("What should I call my dog?", True, False),
        ("How are you today?", False, False),
        ("What a day!", False, False),
        ("Why is that?", False, False),
    ],
)
def test_the_kind_of_question(message, is_open, recalls):
    history = [Line("I am Ann."), Line("Hello.", "Dog"), Line(message)]
    assert (asks_open_question(history), asks_to_recall(history)) == (is_open, recalls)
