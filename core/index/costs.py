"""What a line costs. Of the lines that either engine draws, the cheapest is said.

The unit is about one doubtful join. A word's *rarity* is its surprisal in the corpus, in nats.
"""

from typing import NamedTuple

import numpy as np

from core.index.jit import Bytes, Ints, kernel, step
from core.index.joins import roughness
from core.index.recent import FRESHEST, HASH_COUNT, Hashes, hash_line, mark_stale
from core.index.rows import Arrays, Index, find, frequency, size_of
from core.style import SHORT_LINE
from core.text.tokens import CLOSE, LOWER, OPEN, QUOTE, STOP, WORD

REPEAT = 100.0  # the least for a line that was said lately
_STALENESS = 7.0  # if every phrase was
_STUTTER = 1.0  # for two words that come again in the line
_STRETCH = 2.0  # for the squared log of its length over the length wanted
_RARITY = 3.0  # for the mean
_AMPLE = 20_000  # tokens; a smaller voice cannot afford to be so choosy
_CHARACTER = 5.5  # off, for the mean log of how much more this voice uses a word than its corpus does
_TELLING = 0.2  # off, for the rarity of the most telling word, its character counted twice
_HOPE = 3.0  # a line seldom has more than this taken off in the end

_MARK = 5.0  # rarity added, or a string of interjections would be the plainest line of all
_NAME = 7.0  # rarity added, since a name is common only in this corpus
_COMMON = 5.0  # below this rarity a capital is no name: "I"
_AGAIN = 0.4  # of its rarity, for a word that the line has already used
_REACH = 30  # tokens to look back for one


class CostParams(NamedTuple):
    low: int  # the voice's rows
    high: int
    wanted: float  # words
    stale: Bytes  # see `lately.mark_stale`
    scratch: Ints  # as long as a line with its boundaries


@kernel
def phrasing_cost(arrays: Arrays, low: int, high: int, line: Ints) -> float:
    """The cost of a line's wording and joins, given its tokens in the index with a boundary at each end."""
    index, end = Index(*arrays), len(line) - 1
    params = CostParams(low, high, 0.0, np.zeros(0, np.uint8), np.empty(0, np.int32))
    return (
        _wording(index, params, line, 1, end)
        - _character(index, params, line, 1, end)
        + roughness(index, line, 1, end, np.inf)
    )


@kernel
def shared_cost(text: Arrays, most: int, recent: Hashes, words: int) -> float:
    """The cost of a `TokenizedLine`'s length and staleness, if it has `words` of at most `most` words."""
    lexicon, stale = Index(*text), np.zeros(HASH_COUNT, np.uint8)
    mark_stale(recent, stale)
    params = CostParams(0, 0, natural_length(most, 0.5), stale, np.empty(len(lexicon.tokens) + 1, np.int32))
    return _stretch(params, words) + _staleness(lexicon, params, lexicon.tokens, 0, len(lexicon.tokens))


@step
def _stretch(params: CostParams, words: int) -> float:
    return float(_STRETCH * np.log(max(words, 1) / params.wanted) ** 2)


@step
def natural_length(most: int, luck: float) -> float:
    """In words, for a `luck` from 0 to 1: eleven to nineteen if the most is thirty."""
    return max(float(min(most, SHORT_LINE + 2)), most * (0.36 + 0.27 * luck))


@step
def cost(index: Index, params: CostParams, line: Ints, start: int, end: int, words: int, bar: float) -> float:
    """The cost of `line[start:end]`, or infinity if it will not come in under `bar`. The quick parts go first."""
    total = _stretch(params, words) + _wording(index, params, line, start, end)
    if total - _HOPE > bar:
        return np.inf
    total += _staleness(index, params, line, start, end) - _character(index, params, line, start, end)
    return float(total + roughness(index, line, start, end, bar - total))


@step
def _wording(index: Index, params: CostParams, line: Ints, start: int, end: int) -> float:
    """Plain words read best."""
    rarities = stutters = 0.0
    for at in range(start, end):
        traits, rarity = index.traits[line[at]], _rarity(index, line[at])
        if not traits & WORD:
            rarities += rarity + (0 if traits & (OPEN | CLOSE | QUOTE) else _MARK)
            continue
        if not traits & LOWER and at > start and not index.traits[line[at - 1]] & STOP and rarity > _COMMON:
            rarity += _NAME
        word, before = index.word_of[line[at]], line[at - 1]
        for earlier in range(at - 1, max(start, at - _REACH) - 1, -1):
            if index.word_of[line[earlier]] == word:
                rarity *= _AGAIN
                paired = index.traits[before] & WORD and index.word_of[line[earlier - 1]] == index.word_of[before]
                stutters += 1 if paired or at - earlier <= 2 else 0
                break
        rarities += rarity
    choosy = min(1.0, np.sqrt((params.high - params.low) / _AMPLE))
    return float(_RARITY * choosy * rarities / max(end - start, 1) + _STUTTER * stutters)


@step
def _character(index: Index, params: CostParams, line: Ints, start: int, end: int) -> float:
    """The voice's own words are worth more, and a line needs one word that tells."""
    share = (params.high - params.low) / size_of(index)
    leanings = telling = 0.0
    for at in range(start, end):
        uses, leaning = frequency(index, line[at]), 0.0
        if uses < 2 or not index.traits[line[at]] & WORD:  # what was said only once is as often a slip
            continue
        if share < 1:
            low, high = find(index, params.low, params.high, line, at, at + 1)
            # The use that the line was drawn from is no evidence, and two more on either side steady the rest.
            leaning = np.log((high - low + 1) / ((uses - 1) * share + 2))
        leanings, telling = leanings + leaning, max(telling, _rarity(index, line[at]) + 2 * leaning)
    return _CHARACTER * leanings / max(end - start, 1) + _TELLING * telling


@step
def _staleness(index: Index, params: CostParams, line: Ints, start: int, end: int) -> float:
    count = hash_line(index, line, start, end, 1, params.scratch)
    phrases = 0.0
    for at in range(count - 1):
        phrases += params.stale[params.scratch[at]]
    return float(2 * REPEAT * params.stale[params.scratch[count - 1]] + _STALENESS * phrases / count) / FRESHEST


@step
def _rarity(index: Index, token: int) -> float:
    return float(np.log(size_of(index) / max(frequency(index, token), 1)))
