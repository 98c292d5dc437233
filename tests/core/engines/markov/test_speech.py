import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.engines.markov.speech import draw_line
from core.index.suffix_index import SuffixIndex
from core.index.tokenized import Prompt
from core.style import Style
from tests.support.engines import say
from tests.support.play import SOURCE, SPEECHES, TEXTS, words
from tests.support.samples import sentences


def lines(model, count=80, prompt="", speaker=None, **style):
    return [say(model, speaker, prompt, Style(**style), seed).text for seed in range(count)]


def longest_copy(said):
    runs = ((start, end) for start in range(len(said)) for end in range(start + 1, len(said) + 1))
    return max(end - start for start, end in runs if f" {' '.join(said[start:end])} " in SOURCE)


@pytest.mark.parametrize("order", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("how", [{}, {"temperature": 0.3}, {"prompt": "I have"}, {"prompt": "turnip", "about": True}])
def test_no_line_copies_a_long_run_of_the_source(play, order, how):
    for said in map(words, lines(play, 25, order=order, **how)):
        assert len(said) <= 6 or longest_copy(said) <= min(15, 0.7 * len(said))


def test_other_case_and_marks_hide_no_copy():
    model = SuffixIndex.build(
        ["One two three, four five six seven eight.", "ONE TWO THREE FOUR; five six seven eight!"]
    )
    assert all(say(model, None, "", Style(), seed).quoted for seed in range(20))


def test_a_tiny_corpus_is_quoted_unless_that_is_forbidden():
    model = SuffixIndex.build(["Only this one line was ever written down here."])
    assert say(model, None, "", Style(), 1)[:2] == (
        "Only this one line was ever written down here.",
        True,
    )
    assert say(model, None, "", Style(), 1, chat=True) is None


def test_a_chat_lends_no_more_than_six_words_in_a_row(play):
    said = [say(play, None, "", Style(), seed, chat=True).text for seed in range(50)]
    assert max(longest_copy(words(line)) for line in said) == 6


def test_the_same_seed_gives_the_same_line_and_most_others_differ(play):
    assert lines(play) == lines(SuffixIndex.from_bytes(play.to_bytes()))
    assert len(set(lines(play, speaker=0))) >= 50


def test_a_speaker_uses_only_their_own_words(play):
    own = set(words(" ".join(text for name, text in SPEECHES if name == "DONKEY")))
    assert set(words(" ".join(lines(play, speaker=0)))) <= own


def test_lines_are_spaced_and_ended_as_sentences_are(play):
    for line in lines(play):
        assert re.fullmatch(r"[A-Z].*[.!?]", line)
        assert not re.search(r"  | [,.!?]|[,.!?][A-Za-z]", line)


@pytest.mark.parametrize("limit", [2, 3, 8, 20])
@pytest.mark.parametrize("how", [{}, {"prompt": "turnip", "about": True}, {"prompt": "I"}])
def test_no_line_passes_the_word_limit(play, limit, how):
    assert max(len(line.split()) for line in lines(play, words=limit, **how)) <= limit


def test_a_word_limit_prefers_the_end_of_a_sentence(play):
    assert all(line[-1] in ".!?" for line in lines(play, words=10))


def test_a_prompt_is_kept_as_typed_and_matched_in_any_case(play):
    loud, soft = lines(play, 20, "I HAVE ALWAYS"), lines(play, 20, "i have always")
    assert [line.removeprefix("I HAVE ALWAYS") for line in loud] == [
        line.removeprefix("i have always") for line in soft
    ]
    assert all(line.startswith("I HAVE ALWAYS ") for line in loud)


def test_a_long_quotation_is_continued(play):
    prompt = " ".join(" ".join(TEXTS).split()[:60])
    assert all(line.startswith(prompt) and len(line.split()) > 60 for line in lines(play, 20, prompt))


def test_an_unknown_word_is_reported_and_continued(play):
    assert Prompt(play, "the Zyzzyva, 🦓").unknown == ["Zyzzyva"]
    assert all(re.match(r"the Zyzzyva\W+\w", line) for line in lines(play, 50, "the Zyzzyva"))


def test_about_grows_both_ways(play):
    said = [words(line) for line in lines(play, 50, "turnip", about=True)]
    assert all("turnip" in line for line in said)
    assert len({line.index("turnip") for line in said}) > 5


def forked(*openings):
    """Each opening goes on in so many ways that the copy guard never has a say in the choice among them."""
    tails = sentences("oak ash elm yew fir box", 60)
    return SuffixIndex.build([f"{opening} so {tail}" for opening in openings for tail in tails])


@pytest.mark.parametrize(("temperature", "share"), [(0, 1), (0.5, 0.9), (1, 0.75), (10, 0.527)])
def test_temperature_sharpens_or_flattens_the_counts_of_a_walk(temperature, share):
    model = forked("x left", "x left", "x left", "x right")
    prompt, style = Prompt(model, "x"), Style(temperature=temperature)
    drawn = Counter(draw_line(model, None, prompt, style, seed).text.split()[1] for seed in range(1500))
    assert drawn["left"] / 1500 == pytest.approx(share, abs=0.04)


def test_a_higher_order_keeps_to_longer_contexts():
    model = forked("cats x y purr", "dogs x y bark")
    after = [{line.split()[3] for line in lines(model, 60, "cats x y", order=order)} for order in (2, 3)]
    assert after == [{"purr", "bark"}, {"purr"}]


@pytest.mark.parametrize("temperature", [0, 1])
def test_no_phrase_comes_three_times_running(temperature):
    model = SuffixIndex.build(
        ["round and round and round and round we go.", "we go home and sleep.", "round we sleep."]
    )
    for line in lines(model, 50, temperature=temperature):
        assert not re.search(r"\b(.+) \1 \1\b", " ".join(words(line)))
        assert not re.search(r"\b(\w+ \w+ .+) \1\b", " ".join(words(line)))


def test_quotes_and_brackets_are_matched():
    texts = sentences("oak ash elm", 90)
    model = SuffixIndex.build(
        [form.format(text) for text, form in zip(texts, ['"{}"', "({})", "‘{}’", "{}", "{}"] * 18, strict=True)]
    )
    for line in lines(model):
        assert line.count('"') % 2 == 0
        assert line.count("(") == line.count(")")
        assert line.count("‘") == line.count("’")


def test_chinese_is_not_given_spaces():
    model = SuffixIndex.build(
        [f"{who}今天在{where}裡看見了{what}。" for who in "我你他" for where in "山河城" for what in "花鳥魚"][::2]
    )
    assert all(re.fullmatch(r"我今\S+。", line) for line in lines(model, 20, "我今"))


@given(
    st.lists(st.text('ab .!("寶', min_size=1, max_size=20).map(lambda text: " ".join(text.split()) or "a"), min_size=1),
    st.text('abz .?"寶', max_size=12),
    st.builds(Style, st.integers(1, 5), st.sampled_from([0.0, 1.0, 3.0]), st.none() | st.integers(1, 9), st.booleans()),
)
def test_any_corpus_and_prompt_give_a_line(texts, prompt, style):
    model = SuffixIndex.build(texts)
    said = say(model, None, prompt, style, 1).text
    assert said
    assert "".join(prompt.split()) in "".join(said.split())


def test_a_topic_that_opens_the_line_takes_a_capital():
    model = SuffixIndex.build(
        ["I like oaks.", *(f"Oaks shade {text.lower()}" for text in sentences("ash elm yew", 40))]
    )
    assert {line[0] for line in lines(model, 20, "oaks", about=True)} <= {"O", "I"}
