import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.index.jit import kernel
from core.index.numbering import UNKNOWN
from core.index.rows import DEPTH, find
from core.index.speakers import build_voices
from core.index.suffix_index import SuffixIndex
from core.text.tokens import tokenize

WORDS = st.sampled_from(["a", "A", "b", "b,", "Mr.", "word.", "(c)", "寶玉", "é", "👩‍🚀"]) | st.text(
    st.characters(exclude_categories=("Z", "C")), min_size=1, max_size=4
)
LINES = st.lists(st.lists(WORDS, min_size=1, max_size=9).map(" ".join), min_size=1, max_size=12)


@kernel
def rows_of(index, low, high, line):
    return find(index, low, high, line, 0, len(line))


@given(LINES)
def test_the_index_holds_exactly_the_tokenizers_tokens(lines):
    model = SuffixIndex.from_bytes(SuffixIndex.build(lines).to_bytes())
    held = [model.token(number) for number in model.index.tokens[: model.size]]
    assert held == [token for line in lines for token in ("", *tokenize(line))]


@given(LINES, st.data())
def test_a_context_finds_all_its_occurrences_in_each_voice(lines, data):
    names = [data.draw(st.sampled_from(["Ann", "Bob", None])) for _ in lines]
    model, speakers, _ = build_voices(lines, names, {})
    tokens = model.index.tokens
    words, line_of = model.index.word_of[tokens].tolist(), np.cumsum(tokens == 0) - 1
    start, length = data.draw(st.integers(0, model.size - 1)), data.draw(st.integers(1, DEPTH))
    for number, name in [(None, None), *enumerate(speaker.name for speaker in speakers)]:
        low, high = rows_of(model.index, *model.rows_of(number), tokens[start : start + length])
        expected = [
            at
            for at in range(model.size)
            if words[at : at + length] == words[start : start + length] and name in (None, names[line_of[at]])
        ]
        assert sorted(model.index.rows[low:high]) == expected


def test_many_distinct_words_each_get_one_number():
    model = SuffixIndex.build([" ".join(f"w{number % 20_000}" for number in range(60_000))])
    assert len(model.index.word_of) == 20_001
    assert model.frequency(" W19999") == 3
    assert model.look_up(" w20000") == UNKNOWN


def test_speakers_are_merged_by_case_and_alias_and_ranked_by_words():
    names = ["Cat", "CAT", "Barbrady", "Officer Barbrady", None]
    _, speakers, words = build_voices(["a", "b", "c d e", "f", "g h"], names, {"barbrady": "Officer Barbrady"})
    assert [(one.name, one.lines, one.words) for one in speakers] == [("Officer Barbrady", 2, 4), ("Cat", 2, 2)]
    assert words == 8
