from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.index.numbering import BOUNDARY
from core.index.speakers import build_voices
from core.text.tokens import tokenize
from core.tools.counts import Counts, context_in, word_numbers

LINE = st.lists(st.sampled_from(["a", "A", "cat", "Cat", "sat", "don't"]), min_size=1, max_size=8)


def by_hand(lines, order, added, text):
    """The textbook's sum: pad each line with `order` starts and one end, and count."""

    def n_grams(words):
        padded = ["<s>"] * order + [word.lower() for word in words] + ["</s>"]
        return [tuple(padded[at : at + order + 1]) for at in range(len(words) + 1)]

    seen = Counter(gram for line in lines for gram in n_grams(line))
    size = len({gram[-1] for gram in seen})
    for gram in n_grams(text):
        total = sum(count for other, count in seen.items() if other[:-1] == gram[:-1]) + added * size
        yield Fraction(seen[gram] + added, total) if total else 0


@given(st.lists(LINE, min_size=1, max_size=8), st.lists(LINE, max_size=3), LINE, st.integers(0, 5), st.integers(0, 1))
def test_probabilities_match_a_count_by_hand(own, others, text, order, added):
    others = [[*line, "dog"] for line in others]
    names = ["Other"] * len(others) + ["Own"] * len(own)
    model, speakers, _ = build_voices([" ".join(line) for line in others + own], names, {})
    counts = Counts(model, [speaker.name for speaker in speakers].index("Own"))
    for line in (text, own[0], [*text, "dog", "zebra"]):
        words = [BOUNDARY, *word_numbers(model, tokenize(" ".join(line))), BOUNDARY]
        contexts = [context_in(words[:at], order) for at in range(1, len(words))]
        found = [counts.probability(context, word, added) for context, word in zip(contexts, words[1:], strict=True)]
        assert found == pytest.approx(list(by_hand(own, order, added, line)))
        for context in contexts:
            chances = counts.distribution(context, added)
            assert chances.sum() == pytest.approx(1 if added or counts.count(context) else 0)
            assert chances[BOUNDARY] == pytest.approx(counts.probability(context, BOUNDARY, added))
