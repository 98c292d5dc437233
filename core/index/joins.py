"""How rough a line's joins are.

Any line can be read as pieces of the source that overlap, and it can go wrong only where it leaves one piece for the
next. Such a join is safest where the pieces share many tokens, or a mark, and stand alike in their clauses.
"""

import numpy as np

from core.index.jit import Ints, step
from core.index.numbering import BOUNDARY
from core.index.rows import DEPTH, Index, find, opens_sentence, size_of
from core.text.tokens import CLOSE, QUOTE, STOP, WORD

_BY_OVERLAP = (5.0, 3.0, 0.9, 0.5, 0.25, 0.1)  # for so many tokens in common
_MOOD = 2.5  # it leaves a question and does not end as one, or the other way round
_MID_CLAUSE = 0.4  # they have no mark in common
_DEPTH_APART = 0.8  # and then, for the log of how much further into its clause one of them is
_ONE_ENDS = 0.5  # a clause ends there in one piece, and goes on in the other
_SENTENCE = 0.7  # for each after the first
_LEAP = 0.5  # to a sentence from elsewhere
_DANGLING = 3.0  # the line begins or ends with a comma, a dash or the like
_NOTHING_NEW = 2.5  # every sentence is the source's
_FARTHEST = 40  # tokens to look through for the edge of a clause or a sentence


@step
def roughness(index: Index, line: Ints, start: int, end: int, bar: float) -> float:
    """The cost of all the joins, or infinity once it passes `bar`. A boundary, or a stop, stands on either side."""
    total, novel = _DANGLING if _pauses(index, line[start]) or _pauses(index, line[end - 1]) else 0.0, False
    ended = index.traits[line[end - 1]] & (STOP | CLOSE | QUOTE) > 0  # otherwise the boundary is joined on as well
    position, length, sentence = 0, 0, start  # the source matches `length` tokens, up to `position`
    for at in range(start - 1, end if ended else end + 1):
        if total > bar:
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
            total += _LEAP if sentence > start else 0
        else:
            total += _cost(index, left, position - 1, max(length - 1, 0))
            total += _MOOD if _asks(index, index.tokens, left + 1) != _asks(index, line, at) else 0
            novel = novel or length <= at - sentence
    return total if novel else total + _NOTHING_NEW


@step
def _longest_match(index: Index, line: Ints, end: int, longest: int) -> tuple[int, int]:
    """Where in the source the most tokens before `end` also end, and how many they are."""
    for length in range(longest, 0, -1):
        low, high = find(index, 0, size_of(index), line, end - length, end)
        if high > low:
            return (index.rows[(low + high) >> 1] + length - 1) % size_of(index), length
    return 0, 0


@step
def _cost(index: Index, left: int, right: int, overlap: int) -> float:
    """Of going on from the position `right` instead of from `left`."""
    cost = _BY_OVERLAP[overlap]
    before_left, before_right = _words_from(index, left, -1), _words_from(index, right, -1)
    if before_right >= overlap:  # no mark among them
        cost += _MID_CLAUSE + _DEPTH_APART * abs(np.log((1 + before_left) / (1 + before_right)))
    after_left, after_right = _words_from(index, left + 1, 1), _words_from(index, right + 1, 1)
    return cost + (_ONE_ENDS if (after_left == 0) != (after_right == 0) else 0)


@step
def _words_from(index: Index, position: int, way: int) -> int:
    """How many words there are, going one way, before a mark or the line's edge."""
    count = 0
    while count < _FARTHEST and index.traits[index.tokens[position + way * count]] & WORD:
        count += 1
    return count


@step
def _pauses(index: Index, token: int) -> bool:
    end = index.spelling_at[token + 1]
    last = index.spelling[end - 1] if token != BOUNDARY and end - index.spelling_at[token] <= 3 else 0  # not :smile:
    return bool(last == ord(",") or last == ord(";") or last == ord(":") or last == ord("-"))


@step
def _asks(index: Index, tokens: Ints, start: int) -> bool:
    """Is the sentence that goes on at `start` a question?"""
    for at in range(start, min(start + _FARTHEST, len(tokens))):
        token = tokens[at]
        if token == BOUNDARY:
            break
        if index.traits[token] & STOP:
            for letter in range(index.spelling_at[token], index.spelling_at[token + 1]):
                if index.spelling[letter] == ord("?") or index.spelling[letter] == 0x9F:  # which ends ？ and ؟
                    return True
            break
    return False
