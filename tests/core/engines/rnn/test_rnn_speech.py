import itertools
import re
import statistics
from dataclasses import replace

import pytest

from core.engines.api import Request
from core.engines.choose import choose_line
from core.engines.rnn.engine import RnnEngine
from core.engines.rnn.paths import surprisals
from core.engines.rnn.speech import RnnSpeech
from core.engines.rnn.spelling import Spelling
from core.engines.standalone import StandaloneVoice
from core.index.speakers import build_voices
from core.index.suffix_index import SuffixIndex
from core.index.tokenized import Prompt
from core.style import Style
from core.text.tokens import tokenize
from tests.support.rnn import CPU, DEVICES, NOUNS, corpus, echoes, trained


def voice(model=None, names=("Ann", "Bob"), aliases=None, trained_on=CPU, runs_on=CPU):
    weights = trained(trained_on).result(["Ann", "Bob"]).weights
    whole = StandaloneVoice(model or corpus(), None, names, aliases or {}, trained=weights)

    def lines(speaker, count=10, prompt="", **style):
        requests = (Request(prompt, style=Style(**style), seed=seed) for seed in range(count))
        own = replace(whole, speaker=speaker)
        return [choose_line(RnnEngine(runs_on), own, request, lambda text: False).text for request in requests]

    return lines


def words(text):
    return re.findall(r"\w+", text.lower())


@pytest.mark.parametrize("runs_on", DEVICES)
@pytest.mark.parametrize("trained_on", DEVICES)
def test_lines_are_real_repeatable_text_in_the_speakers_voice(trained_on, runs_on):
    lines, source = voice(trained_on=trained_on, runs_on=runs_on), set(words(" ".join(echoes()[0])))
    said = lines(1)
    assert said == lines(1)
    assert len(set(said)) > 7
    assert set(words(" ".join(said))) <= source
    assert all(re.match(rf"The ({'|'.join(NOUNS['Bob'])}) \w+ \w+", line) and line.endswith(".") for line in said)


def test_the_copy_guard_holds():
    source = " ".join(words(" ".join(echoes()[0])))
    for line in map(words, voice()(0, 15)):
        longest = min(15, int(0.7 * len(line))) + 1
        assert len(line) <= 6 or not any(
            " ".join(line[at : at + longest]) in source for at in range(len(line) - longest + 1)
        )


def test_greedy_is_one_line_without_loops_whatever_the_seed():
    (line,) = set(voice()(0, 3, temperature=0, words=100))
    assert not re.search(r"\b(.+) \1 \1\b", " ".join(words(line)))


def test_a_long_prompt_with_unknown_words_is_continued():
    prompt = " ".join(echoes()[0][:6]) + " The Zyzzyva saw"
    assert all(line.startswith(prompt + " ") for line in voice()(0, 3, prompt))


@pytest.mark.parametrize("how", [{}, {"prompt": "hat", "about": True}, {"prompt": "The"}])
def test_the_word_limit_and_the_prompt_hold(how):
    for line in voice()(0, 5, words=8, **how):
        assert len(line.split()) <= 8
        assert how.get("prompt", "") in line


def test_it_outlasts_added_text_and_renamed_speakers():
    texts, names = echoes()
    aliases = {"bob": "Robert"}
    model, speakers, _ = build_voices(
        ["Aardvarks abound and amble about."] * 4000 + texts, ["New"] * 4000 + names, aliases
    )
    lines = voice(model, [speaker.name for speaker in speakers], aliases)
    assert [speaker.name for speaker in speakers] == ["New", "Ann", "Robert"]
    assert all(words(line)[1] in NOUNS["Bob"] for line in lines(2, 5, "The"))
    assert all(lines(0, 3))


@pytest.mark.parametrize("text", ['The cat met Bob, and said "the end". The end!', "他說：「花開了。」"])
def test_words_get_their_case_and_spacing_back(text):
    model = SuffixIndex.build([text])
    numbers = [int(model.index.word_of[model.look_up(token)]) for token in tokenize(text)]
    assert Spelling(model).write(numbers, [], 0).strip() == text


@pytest.fixture(scope="module")
def speech():
    return RnnSpeech(trained(CPU).result(["Ann", "Bob"]).weights, corpus(), ["Ann", "Bob"], {}, CPU)


def test_the_network_is_surprised_by_a_splice_that_no_n_gram_would_notice(speech):
    """On average: which nouns so short a training tells apart depends on torch's release and its number of threads."""
    gaps = []
    for noun, other in itertools.permutations(NOUNS["Ann"], 2):
        opening, *endings = (
            corpus().index.word_of[Prompt(corpus(), text).numbers]
            for text in (f"The {noun} saw", *(f"my red hat in Rome, said that {last}." for last in (noun, other)))
        )
        agreeing, spliced = surprisals(speech.predictors(0), opening, endings)
        assert agreeing[:-2] == pytest.approx(spliced[:-2], abs=1e-4)
        gaps.append(spliced[-2] - agreeing[-2])
    assert statistics.mean(gaps) > 1
