"""The cost by which candidate lines are ranked. The line with the lowest cost is chosen.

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

REPEAT = 100.0  # the minimum cost of a line that was said recently
_STALENESS = 7.0  # the cost if every phrase in the line was said recently
_STUTTER = 1.0  # for a repeated pair of words, or a word repeated within two tokens
_LENGTH = 2.0  # weight of the squared log of length / wanted length
_RARITY = 3.0  # weight of the mean rarity
_LARGE_VOICE = 20_000  # tokens; a smaller voice has fewer lines to offer, so rarity weighs less
_VOICE_BONUS = 5.5  # weight of the mean log of how much more this voice uses a word than its corpus does
_KEY_WORD_BONUS = 0.2  # weight of the most distinctive word's rarity plus twice that log ratio
_LIKELY_MAX_BONUS = 3.0  # the two bonuses seldom add up to more

_MARK = 5.0  # added to a mark's rarity, or a string of interjections would be the cheapest line of all
_NAME = 7.0  # added to a name's rarity, since a name is common only in this corpus
_COMMON = 5.0  # a capitalised word below this rarity, such as "I", is not a name
_REUSE_FACTOR = 0.4  # scales the rarity of a word that the line has already used
_LOOK_BACK = 30  # tokens to search for an earlier use


class CostParams(NamedTuple):
    low: int  # the voice's rows
    high: int
    wanted: float  # words
    stale: Bytes  # see `recent.mark_stale`
    scratch: Ints  # as long as a line with its boundaries


@kernel
def phrasing_cost(arrays: Arrays, low: int, high: int, line: Ints) -> float:
    """Return the cost of a line's wording and joins, given its tokens in the index with a boundary at each end."""
    index, end = Index(*arrays), len(line) - 1
    params = CostParams(low, high, 0.0, np.zeros(0, np.uint8), np.empty(0, np.int32))
    return (
        _wording(index, params, line, 1, end)
        - _voice_bonus(index, params, line, 1, end)
        + roughness(index, line, 1, end, np.inf)
    )


@kernel
def shared_cost(text: Arrays, most: int, recent: Hashes, words: int) -> float:
    """Return the cost of a `TokenizedLine`'s length and staleness, if it has `words` of at most `most` words."""
    lexicon, stale = Index(*text), np.zeros(HASH_COUNT, np.uint8)
    mark_stale(recent, stale)
    params = CostParams(0, 0, natural_length(most, 0.5), stale, np.empty(len(lexicon.tokens) + 1, np.int32))
    return _length_cost(params, words) + _staleness(lexicon, params, lexicon.tokens, 0, len(lexicon.tokens))


@step
def _length_cost(params: CostParams, words: int) -> float:
    return float(_LENGTH * np.log(max(words, 1) / params.wanted) ** 2)


@step
def natural_length(most: int, quantile: float) -> float:
    """Return a target length in words for a `quantile` from 0 to 1: 11 to 19 if `most` is 30."""
    return max(float(min(most, SHORT_LINE + 2)), most * (0.36 + 0.27 * quantile))


@step
def cost(index: Index, params: CostParams, line: Ints, start: int, end: int, words: int, limit: float) -> float:
    """Return the cost of `line[start:end]`, or infinity if it will exceed `limit`. Quick terms are computed first."""
    total = _length_cost(params, words) + _wording(index, params, line, start, end)
    if total - _LIKELY_MAX_BONUS > limit:
        return np.inf
    total += _staleness(index, params, line, start, end) - _voice_bonus(index, params, line, start, end)
    return float(total + roughness(index, line, start, end, limit - total))


@step
def _wording(index: Index, params: CostParams, line: Ints, start: int, end: int) -> float:
    """Return the cost of rare and repeated words, since plain words read best."""
    rarities = stutters = 0.0
    for at in range(start, end):
        traits, rarity = index.traits[line[at]], _rarity(index, line[at])
        if not traits & WORD:
            rarities += rarity + (0 if traits & (OPEN | CLOSE | QUOTE) else _MARK)
            continue
        if not traits & LOWER and at > start and not index.traits[line[at - 1]] & STOP and rarity > _COMMON:
            rarity += _NAME
        word, before = index.word_of[line[at]], line[at - 1]
        for earlier in range(at - 1, max(start, at - _LOOK_BACK) - 1, -1):
            if index.word_of[line[earlier]] == word:
                rarity *= _REUSE_FACTOR
                paired = index.traits[before] & WORD and index.word_of[line[earlier - 1]] == index.word_of[before]
                stutters += 1 if paired or at - earlier <= 2 else 0
                break
        rarities += rarity
    rarity_weight = min(1.0, np.sqrt((params.high - params.low) / _LARGE_VOICE))
    return float(_RARITY * rarity_weight * rarities / max(end - start, 1) + _STUTTER * stutters)


@step
def _voice_bonus(index: Index, params: CostParams, line: Ints, start: int, end: int) -> float:
    """Return the bonus for words that are typical of this voice, and for the line's most distinctive word."""
    share = (params.high - params.low) / size_of(index)
    leanings = key_word = 0.0
    for at in range(start, end):
        uses, leaning = frequency(index, line[at]), 0.0
        if uses < 2 or not index.traits[line[at]] & WORD:  # a word used once is often a typo
            continue
        if share < 1:
            low, high = find(index, params.low, params.high, line, at, at + 1)
            # Discount the use that the line was drawn from, and smooth by adding two to each count.
            leaning = np.log((high - low + 1) / ((uses - 1) * share + 2))
        leanings, key_word = leanings + leaning, max(key_word, _rarity(index, line[at]) + 2 * leaning)
    return _VOICE_BONUS * leanings / max(end - start, 1) + _KEY_WORD_BONUS * key_word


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
