from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.index.smoothing import KneserNey, discounts
from core.index.speakers import build_voices

START, END = "<s>", "</s>"
LINES = st.lists(st.lists(st.sampled_from("abcde"), min_size=1, max_size=8), min_size=1, max_size=40)


def naive(lines, length, vocabulary):
    """The textbook's recursion, on dictionaries."""
    plain = Counter(
        tuple(padded[at : at + size])
        for padded in ([START, *line, END] for line in lines)
        for size in range(1, length + 1)
        for at in range(len(padded) - size + 1)
    )
    del plain[START,]
    before = Counter(gram[1:] for gram in plain)
    counts = {gram: n if len(gram) == length or gram[0] == START else before[gram] for gram, n in plain.items()}

    def probability(context, word):
        lower = probability(context[1:], word) if context else 1 / vocabulary
        seen = Counter(n for gram, n in counts.items() if len(gram) == len(context) + 1)
        discount = [0, *discounts([seen[n] for n in (1, 2, 3, 4)])]
        after = {gram[-1]: n for gram, n in counts.items() if gram[:-1] == context}
        if not after:
            return lower
        own, freed = after.get(word, 0), sum(discount[min(n, 3)] for n in after.values())
        return (own - discount[min(own, 3)] + freed * lower) / sum(after.values())

    return lambda context, word: probability(tuple(context[max(0, len(context) - length + 1) :]), word)


def every_word_after(smoothed, context):
    return smoothed.after(smoothed.contexts(context)[:, -1:], np.arange(smoothed.vocabulary))


@settings(max_examples=60)
@given(LINES, st.integers(1, 5), st.lists(st.sampled_from("abcdez"), max_size=6), st.booleans())
def test_probabilities_match_a_naive_reference_and_sum_to_one(lines, length, said, one_speaker):
    names = ["Ann" if number % 3 else "Bob" for number in range(len(lines))]
    model, speakers, _ = build_voices([" ".join(line) for line in lines], names, {})
    smoothed = KneserNey(model, length, 0 if one_speaker else None)
    vocabulary = [END, *sorted({word for line in lines for word in line})]
    heard = [line for line, name in zip(lines, names, strict=True) if name == speakers[0].name or not one_speaker]
    reference = naive(heard, length, len(vocabulary))
    context = [0, *(vocabulary.index(word) if word in vocabulary else -1 for word in said)]

    distribution = every_word_after(smoothed, context)

    assert distribution.sum() == pytest.approx(1)
    assert distribution == pytest.approx([reference([START, *said], word) for word in vocabulary])
    assert smoothed.probabilities([*context, 0])[-1] == pytest.approx(distribution[0])


def test_a_line_is_scored_without_the_one_before_it():
    smoothed = KneserNey(build_voices(["a b", "b a", "a b c"], [None] * 3, {})[0])
    assert np.allclose(smoothed.probabilities([0, 2, 1, 0, 1, 2, 0])[3:], smoothed.probabilities([0, 1, 2, 0]))


def test_discounts_follow_chen_and_goodman():
    assert discounts([100, 50, 20, 10]) == pytest.approx([0.5, 1.4, 2.0])


def test_drawing_and_advancing_follow_the_same_probabilities():
    smoothed = KneserNey(build_voices(["a b c", "b a", "a b a", "c c a b"], [None] * 4, {})[0], 3)
    contexts = smoothed.advance(np.repeat(smoothed.contexts([0, 1])[:, -1:], 50_000, axis=1), np.full(50_000, 2))
    drawn = np.bincount(smoothed.draw(contexts, np.random.default_rng(0))) / 50_000
    assert drawn == pytest.approx(every_word_after(smoothed, [0, 1, 2]), abs=0.01)
