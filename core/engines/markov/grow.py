"""Grows a line to the right or to the left, a token at a time."""

from core.engines.markov.draw import LEFT, RIGHT, Walk, any_opening, borrowed, context, pick, uniform
from core.index.jit import step
from core.index.numbering import BOUNDARY
from core.index.rows import DEPTH, Index, is_hidden, opens_sentence, size_of
from core.text.tokens import APART, CLOSE, QUOTE, STOP, WORD

_MOST_DETOURS = 3  # redraws to avoid private words, in one line


@step
def grow_right(
    index: Index, walk: Walk, start: int, end: int, order: int, patience: int, most: int, go_on: bool
) -> tuple[int, int, bool]:
    """Return the line's new end, the words added, and whether it ends as a sentence does."""
    line, begun, longest = walk.line, end, DEPTH
    count = forced = detours = last_end = last_count = 0
    stopped, position = False, -1  # of the last token in the source, if known
    if start == end and walk.temperature == 1:
        position = any_opening(index, walk)
        if is_hidden(index, index.tokens[position]):
            return end, 0, False
        line[end - 1], line[end] = index.tokens[position - 1], index.tokens[position]
        end, count = end + 1, 1
    while end < len(line) - 1:
        if walk.coasting and 0 <= position < size_of(index) and uniform(walk) < walk.coasting:
            position, longest = position + 1, longest + 1
            token = index.tokens[position]
        else:
            floor = min(order, 2 if forced < patience else 1)
            low, high, length = context(index, walk, start - 1, end, RIGHT, order, floor, longest)
            longest = length + (high - low > 1)
            forced = forced + 1 if high - low == 1 else 0
            position = pick(index, walk, low, high, length, start, end) + length
            token = index.tokens[position]
            if walk.borrowing and (forced or length == 1) and end - start > 1 and uniform(walk) < walk.borrowing:
                token = borrowed(index, walk, end, token)
                position = position if token == index.tokens[position] else -1
        if is_hidden(index, token):  # draw again after the last word alone, which offers more choice
            position, longest, forced, detours = -1, 1, patience, detours + 1
            if detours > _MOST_DETOURS:
                break
            continue
        traits = index.traits[token]
        if token == BOUNDARY and (end > begun or not go_on):
            return end, count, True
        if traits & APART or (end == start and token != BOUNDARY):
            if stopped and count:
                last_end, last_count = end, count
                if count > most // 4 and (walk.temperature == 0 or uniform(walk) < 0.5):
                    break
            if count == most:
                break
            count += 1
        stopped = traits & STOP > 0 or (stopped and traits & (CLOSE | QUOTE) > 0)
        line[end] = token  # a boundary here means that the prompt only ever ended a line, so a new one begins
        end += 1
    return (last_end, last_count, True) if last_end else (end, count, False)


@step
def grow_left(
    index: Index, walk: Walk, start: int, end: int, order: int, patience: int, most: int
) -> tuple[int, int, bool]:
    """Return the line's new start, the words added, and whether it starts as a sentence does."""
    line, count, forced = walk.line, 0, 0
    while True:
        floor = min(order, 2 if forced < patience else 1)
        low, high, _ = context(index, walk, start, end, LEFT, order, floor, DEPTH)
        forced = forced + 1 if high - low == 1 else 0
        position = pick(index, walk, low, high, -1, start, end)
        line[start] = index.tokens[position]  # the same word, in the case and spacing that it has here
        token = index.tokens[position - 1] if line[start] != BOUNDARY else BOUNDARY
        whole = opens_sentence(index, token, line[start])
        if (
            whole
            or start == 1
            or is_hidden(index, token)
            or (count >= most - 1 and index.traits[line[start]] & (APART | WORD))
        ):
            line[start - 1] = BOUNDARY
            return start, count, whole
        count += 1 if index.traits[token] & APART else 0
        start -= 1
        line[start] = token
