"""Draws one token: finds the context to continue, then picks among its occurrences."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.index.jit import Ints, step
from core.index.numbering import BOUNDARY
from core.index.rows import DEPTH, Index, find, frequency, opens_sentence, size_of
from core.text.tokens import WORD

RIGHT, LEFT = 1, -1
_MOST_ROWS = 4_000  # a commoner context is weighed by this many evenly spaced occurrences
_COMMON_WORD_INTERVAL = 1_000  # a word is common if it occurs at least once in this many tokens


class Walk(NamedTuple):
    """The state of one line while it is generated."""

    low: int  # the voice's rows
    high: int
    temperature: float
    coasting: float  # the chance of copying the source's next token without searching for alternatives
    borrowing: float  # the chance of drawing from the whole corpus where the voice has only one continuation
    line: Ints
    counts: Ints  # (words,) all zero between draws
    random: NDArray[np.uint64]  # (1,)


@step
def uniform(walk: Walk) -> float:
    """Return a number in [0, 1) from SplitMix64, which gives the same sequence on every machine."""
    walk.random[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = walk.random[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@step
def any_position(index: Index, walk: Walk, low: int, high: int) -> int:
    return int(index.rows[low + int(uniform(walk) * (high - low))])


@step
def any_opening(index: Index, walk: Walk) -> int:
    """Return the position of a random sentence's first token. Longer sentences, which offer more, are likelier."""
    position = any_position(index, walk, walk.low, walk.high)
    if index.tokens[position] == BOUNDARY:
        return position + 1
    while not opens_sentence(index, index.tokens[position - 1], index.tokens[position]):
        position -= 1
    return position


@step
def any_rare_word(index: Index, walk: Walk) -> int:
    """Return a rare word to stand in for one that the corpus lacks: what follows it suits an unknown word best."""
    rarest = BOUNDARY
    for _ in range(8):
        token = index.tokens[any_position(index, walk, walk.low, walk.high)]
        if index.traits[token] & WORD and (rarest == BOUNDARY or frequency(index, token) < frequency(index, rarest)):
            rarest = token
    return rarest


@step
def context(
    index: Index, walk: Walk, start: int, end: int, way: int, order: int, floor: int, longest: int
) -> tuple[int, int, int]:
    """Return the rows and length of the context at the growing end of `line[start:end]`.

    The context holds `order` words, and the marks among them. A context that occurs only once could only be copied, so
    it is shortened, but not below `floor` words. If this voice never used it, the whole corpus is searched. `longest`
    skips contexts that the last draw showed to be too rare.
    """
    edge = end - 1 if way == RIGHT else start
    length = words = shortest = 0
    while length < min(DEPTH, end - start) and words < order:
        token = walk.line[edge - way * length]
        length += 1
        if words < floor:
            shortest = length
        if token == BOUNDARY:
            break
        words += index.traits[token] & WORD
    length = min(length, max(shortest, longest))
    while True:
        begin = end - length if way == RIGHT else start
        low, high = find(index, walk.low, walk.high, walk.line, begin, begin + length)
        if high - low > (1 if length > shortest else 0):
            return low, high, length
        if length == 1:
            low, high = find(index, 0, size_of(index), walk.line, begin, begin + 1)
            return low, high, 1
        length -= 1


@step
def pick(index: Index, walk: Walk, low: int, high: int, offset: int, start: int, end: int) -> int:
    """Pick one of the rows' positions, weighting its word at `offset` by count ** (1 / temperature)."""
    if walk.temperature == 1 or high - low == 1:
        position = any_position(index, walk, low, high)
        for _ in range(2):  # what follows "MEGA" should not follow "Mega", if there is a choice
            if offset > 0 and high - low > 1 and index.tokens[position + offset - 1] != walk.line[end - 1]:
                position = any_position(index, walk, low, high)
        return position
    stride = 1 + (high - low) // _MOST_ROWS
    for row in range(low, high, stride):
        walk.counts[index.word_of[index.tokens[index.rows[row] + offset]]] += 1
    best, best_score = 0, -np.inf
    for row in range(low, high, stride):
        position = index.rows[row]
        word = index.word_of[index.tokens[position + offset]]
        if not walk.counts[word]:
            continue
        # Adding Gumbel noise to log counts and taking the largest is the same as sampling from them.
        score = np.log(walk.counts[word]) - walk.temperature * np.log(-np.log(uniform(walk) + 1e-300))
        if walk.temperature < 1 and offset > 0 and _repeats(index, walk.line, start, end, word):
            score -= 100  # at a low temperature the line would otherwise loop for ever
        walk.counts[word] = 0
        if score > best_score:
            best, best_score = position, score
    return int(best)


@step
def borrowed(index: Index, walk: Walk, end: int, own: int) -> int:
    """Draw a token that follows the last two anywhere in the corpus.

    Return it if it is a common word that this voice also uses, or else return `own`.
    """
    low, high = find(index, 0, size_of(index), walk.line, end - 2, end)
    if high == low:
        return own
    position = any_position(index, walk, low, high) + 2
    if frequency(index, index.tokens[position]) * _COMMON_WORD_INTERVAL < size_of(index):
        return own
    low, high = find(index, walk.low, walk.high, index.tokens, position, position + 1)
    return int(index.tokens[position]) if high > low else own


@step
def _repeats(index: Index, line: Ints, start: int, end: int, word: int) -> bool:
    """Whether `word` has already followed the line's last word."""
    for at in range(start + 1, end):
        if index.word_of[line[at]] == word and index.word_of[line[at - 1]] == index.word_of[line[end - 1]]:
            return True
    return False
