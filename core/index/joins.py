"""Scores a line's joins: the places where it switches from one passage of the source to another.

Any line can be read as overlapping pieces of the source, and can be ungrammatical only at a join. A join is safest
where the pieces share many tokens or a mark, and are at similar positions in their clauses.
"""

import numpy as np

from core.index.jit import Ints, step
from core.index.numbering import BOUNDARY
from core.index.rows import DEPTH, Index, find, opens_sentence, size_of
from core.text.tokens import CLOSE, QUOTE, STOP, WORD

_BY_OVERLAP = (5.0, 3.0, 0.9, 0.5, 0.25, 0.1)  # a join's base cost, by how many tokens the pieces share
_MOOD_CHANGE = 2.5  # the join turns a question into a statement, or the reverse
_MID_CLAUSE = 0.4  # the shared tokens include no mark
_DEPTH_APART = 0.8  # with no mark: weight of the log ratio of how far each piece is into its clause
_ONE_ENDS = 0.5  # a clause ends there in one piece, and goes on in the other
_SENTENCE = 0.7  # for each sentence after the first
_SENTENCE_JUMP = 0.5  # a sentence starts from elsewhere in the source
_DANGLING = 3.0  # the line begins or ends with a comma, a dash or the like
_NOTHING_NEW = 2.5  # every sentence is copied from the source
_FARTHEST = 40  # tokens to look through for the edge of a clause or a sentence


@step
def roughness(index: Index, line: Ints, start: int, end: int, limit: float) -> float:
    """Return the cost of all joins, or infinity once it passes `limit`.

    The line needs a boundary or a stop at each side.
    """
    total, novel = _DANGLING if _is_pause(index, line[start]) or _is_pause(index, line[end - 1]) else 0.0, False
    ended = index.traits[line[end - 1]] & (STOP | CLOSE | QUOTE) > 0  # otherwise the boundary is joined on as well
    position, length, sentence = 0, 0, start  # the source matches `length` tokens, up to `position`
    for at in range(start - 1, end if ended else end + 1):
        if total > limit:
            return np.inf
        if at > start and opens_sentence(index, line[at - 1], line[at]):
            sentence, total = at, total + _SENTENCE
        if length and index.word_of[index.tokens[position + 1]] == index.word_of[line[at]]:
            position, length = (position + 1) % size_of(index), length + 1
            continue
        left, longest = position, min(length + 1, DEPTH)
        position, length = _longest_match(index, line, at + 1, longest)
        if length == longest:
            continue  # another place in the source has the same piece, and goes on as the line does
        opening = position - (at - sentence)
        if length > at - sentence and opens_sentence(index, index.tokens[opening - 1], index.tokens[opening]):
            total += _SENTENCE_JUMP if sentence > start else 0
        else:
            total += _cost(index, left, position - 1, max(length - 1, 0))
            total += _MOOD_CHANGE if _is_question(index, index.tokens, left + 1) != _is_question(index, line, at) else 0
            novel = novel or length <= at - sentence
    return total if novel else total + _NOTHING_NEW


@step
def _longest_match(index: Index, line: Ints, end: int, longest: int) -> tuple[int, int]:
    """Find the longest suffix of `line[:end]` in the source. Return its last position there, and its length."""
    for length in range(longest, 0, -1):
        low, high = find(index, 0, size_of(index), line, end - length, end)
        if high > low:
            return (index.rows[(low + high) >> 1] + length - 1) % size_of(index), length
    return 0, 0


@step
def _cost(index: Index, left: int, right: int, overlap: int) -> float:
    """Return the cost of a join that continues from source position `right` instead of `left`."""
    cost = _BY_OVERLAP[overlap]
    before_left, before_right = _words_from(index, left, -1), _words_from(index, right, -1)
    if before_right >= overlap:  # no mark among them
        cost += _MID_CLAUSE + _DEPTH_APART * abs(np.log((1 + before_left) / (1 + before_right)))
    after_left, after_right = _words_from(index, left + 1, 1), _words_from(index, right + 1, 1)
    return cost + (_ONE_ENDS if (after_left == 0) != (after_right == 0) else 0)


@step
def _words_from(index: Index, position: int, way: int) -> int:
    """Count the words in direction `way`, up to a mark or the line's edge."""
    count = 0
    while count < _FARTHEST and index.traits[index.tokens[position + way * count]] & WORD:
        count += 1
    return count


@step
def _is_pause(index: Index, token: int) -> bool:
    end = index.spelling_at[token + 1]
    last = index.spelling[end - 1] if token != BOUNDARY and end - index.spelling_at[token] <= 3 else 0  # not :smile:
    return bool(last == ord(",") or last == ord(";") or last == ord(":") or last == ord("-"))


@step
def _is_question(index: Index, tokens: Ints, start: int) -> bool:
    """Whether the sentence that continues at `start` is a question."""
    for at in range(start, min(start + _FARTHEST, len(tokens))):
        token = tokens[at]
        if token == BOUNDARY:
            break
        if index.traits[token] & STOP:
            for letter in range(index.spelling_at[token], index.spelling_at[token + 1]):
                if index.spelling[letter] == ord("?") or index.spelling[letter] == 0x9F:  # the last byte of ？ and ؟
                    return True
            break
    return False
