"""Rewords a text with a pretrained model, which proposes words and scores them with the text on both sides."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
import wordfreq
from rapidfuzz.distance import Levenshtein

from core.tools.draft import Draft
from core.tools.senses import is_fixed, is_small_swap, may_be_synonyms

Span = tuple[int, int]  # of characters

_LEAST_LIKENESS = 0.2
# A change's merit is how alike the words are, plus these.
_GAIN = 0.05  # for each nat by which the text gets likelier, up to _MOST_GAIN: beyond that, it says something else
_MOST_GAIN = 1.0
_IN_CORPUS = 0.02  # the voice's corpus has the new word
_NOISE = 0.01  # makes one seed differ from another
_FUNCTION_WORD, _WHOLE_WORD = 5.75, 3.0  # on the Zipf scale: above the first is "with", and below the second, "acqu"
_OPTIONS = 3  # for one word
_NEARBY = 12  # tokens; a word is not inserted this close to another use of it
_ENDING = re.compile(r"(?:ing|ly|(?<![sui])s)?$")


class Reading(Protocol):
    """See `core.engines.transformer.reading`."""

    trials: int

    def replacements(
        self, span: Span, suggested: Iterable[str], least_likeness: float
    ) -> dict[str, tuple[float, float]]: ...
    def gains_after(self, changes: Sequence[tuple[Span, str]]) -> list[float]: ...


@runtime_checkable
class Reader(Protocol):
    def reading(self, text: str) -> Reading: ...


class _Change(NamedTuple):
    at: int
    word: str
    likeness: float  # with its bonus and noise
    gain: float

    @property
    def merit(self) -> float:
        return self.likeness + _GAIN * min(self.gain, _MOST_GAIN)


def reword(
    draft: Draft,
    wanted: int,
    reading: Reading,
    suggested: Callable[[int], Iterable[str]],
    allowed: Callable[[int, str], bool],
    random: np.random.Generator,
) -> None:
    """Change words until the draft has `wanted` changes. `suggested` gives the corpus's own options for a token."""
    passage, options = draft.passage, list[_Change]()
    taken = {at for start, (end, _) in draft.changes.items() for at in range(start, end)}
    for at in draft.places:
        if not (at in taken or draft.must_stay(at) or draft.is_name(at)):
            found = reading.replacements((passage.starts[at], passage.end(at)), suggested(at), _LEAST_LIKENESS)
            changes = (
                _Change(at, word, likeness + _IN_CORPUS * (passage.number(word) >= 0) + _NOISE * random.gumbel(), gain)
                for word, (likeness, gain) in found.items()
                if _can_stand_for(word, passage.tokens[at])
            )
            options += _best_first(changes)[:_OPTIONS]
    # There is time to read on after only so many. Each word's best option comes before any second best.
    firsts = _best_first({one.at: one for one in reversed(options)}.values())[: 2 * wanted + 2]
    others = _best_first(set(options) - set(firsts))
    tried = [*firsts, *others][: min(reading.trials, 4 * wanted + 8)]
    gains = reading.gains_after([((passage.starts[one.at], passage.end(one.at)), one.word) for one in tried])
    scored = _best_first(one._replace(gain=one.gain + gain) for one, gain in zip(tried, gains, strict=True))
    for at, word, *_ in (*scored, *_best_first(set(options) - set(tried))):
        if len(draft.changes) >= wanted:
            return
        repeats = word in draft.reading(at - _NEARBY, at + _NEARBY).lower().split()
        if at not in draft.changes and not repeats and allowed(at, word):
            draft.change(at, at + 1, word)


def _best_first(changes: Iterable[_Change]) -> list[_Change]:
    return sorted(changes, key=lambda one: (-one.merit, one))


def _can_stand_for(new: str, old: str) -> bool:
    """Whether a word can replace another without changing the sense outright, or the grammar."""
    commonness = [wordfreq.zipf_frequency(word, "en", "small") for word in (new, old)]
    if not (new + old).islower() or is_fixed(new) or commonness[0] < _WHOLE_WORD:
        return False
    if max(commonness) > _FUNCTION_WORD:
        return is_small_swap(old, new)
    is_other_form = old[0] == new[0] and Levenshtein.distance(old, new) <= 2  # "sell" and "sold"
    return may_be_synonyms(old, new) and _ending(old) == _ending(new) and not is_other_form


def _ending(word: str) -> str:
    return next(_ENDING.finditer(word))[0]
