import numpy as np
import pytest

from core.index.suffix_index import SuffixIndex
from core.tools import perplexity
from core.tools.perplexity import HeldOut
from core.tools.vocabulary import Vocabulary
from core.tools.word_counts import VoiceWords
from tests.support import topics


def census(model, speaker=None):
    return VoiceWords(model, speaker, Vocabulary(model))


def test_tokens_count_marks_and_types_ignore_case():
    counted = census(SuffixIndex.build(["The cat saw the dog.", "The dog ran!"]))
    assert (counted.tokens, counted.types, counted.once) == (10, 5, 3)


def test_even_a_speaker_with_most_of_the_lines_has_signature_words():
    lines = [f"Word{n} is here{' indeed' * (n % 100 == 0)}." for n in range(1500)]
    model = SuffixIndex.build(lines).with_speakers((np.arange(1500) % 5 == 1).astype(np.int32), 2)
    assert (census(model, 0).signature, census(model, 1).signature) == (["indeed"], [])


def test_a_text_without_speakers_is_signed_by_the_words_that_come_in_bursts():
    lines = [f"Word{n} is {'quite' if n % 100 == 0 else 'whale' if 510 < n < 525 else 'here'}." for n in range(1500)]
    assert census(SuffixIndex.build(lines)).signature == ["whale"]


@pytest.mark.parametrize("most", [10**6, 20_000])
def test_held_out_perplexity_of_fifty_equally_likely_words_is_a_little_over_fifty(most, monkeypatch):
    monkeypatch.setattr(perplexity, "_MOST_TOKENS", most)
    rows = np.random.default_rng(0).integers(50, size=(200, 200))
    measured = HeldOut(SuffixIndex.build([" ".join(f"w{number}" for number in row) for row in rows]))
    assert 50 < measured.perplexity < 70
    assert measured.share == pytest.approx(min(1, most / 40_200))


@pytest.mark.parametrize("lines", [["Hee haw."], ["word " * 500], topics.lines(3) * 100])
def test_one_line_or_only_repeated_ones_give_no_perplexity(lines):
    assert HeldOut(SuffixIndex.build(lines)).perplexity is None
