"""What is wrong with a drawn line: copying, loops and unmatched marks. Lines are `line[start:end]`."""

import numpy as np

from core.index.jit import Ints, kernel, step
from core.index.rows import Arrays, Index, find, frequency, is_hidden, size_of, spaced
from core.style import SHORT_LINE
from core.text.tokens import APART, CLOSE, OPEN, QUOTE, SINGLE, WORD

LONGEST_RUN = 15
LARGEST_SHARE = 0.7
_PHRASE = 5  # words in a row that a real person's voice never takes from somebody else
_SHORT_PROMPT = 3  # tokens; a longer one is overlooked, since it may itself be a quotation


@step
def faults(
    index: Index, line: Ints, start: int, prompt: int, after: int, end: int, strict: int, words: Ints
) -> tuple[bool, bool]:
    """Does the line loop, and does it copy? `line[prompt:after]` is the member's, and `words` is scratch space."""
    if after - prompt > _SHORT_PROMPT:
        looped = loops(index, line, start, prompt, words) or loops(index, line, after, end, words)
        return looped, copies(index, line, start, prompt, strict, words) or copies(
            index, line, after, end, strict, words
        )
    copied = copies(index, line, start, end, strict, words)
    if not copied and after > start and end - after > SHORT_LINE:  # as one who leaves the prompt out would count
        copied = copies(index, line, after, end, 0, words)
    return loops(index, line, start, end, words), copied


@kernel
def passes_guard(arrays: Arrays, low: int, high: int, line: Ints, after: int, strict: int) -> tuple[bool, bool]:
    """For a line from another engine, its prompt being `line[:after]`: may it be said, and are its marks matched?"""
    index, words = Index(*arrays), np.empty(len(line), np.int32)
    looped, copied = faults(index, line, 0, 0, after, len(line), strict, words)
    private = strict > 0 and reveals(index, low, high, line, 0, 0, after, len(line), words)
    return not (looped or copied or private), balanced(index, line, after, len(line))


@step
def reveals(
    index: Index, low: int, high: int, line: Ints, start: int, prompt: int, after: int, end: int, words: Ints
) -> bool:
    """For a chat: does the line hold a placeholder, or a phrase that only others than this speaker wrote?

    `low` and `high` are the voice's rows, and `line[prompt:after]` is the member's prompt.
    """
    for at in range(start, end):
        if is_hidden(index, line[at]) and not prompt <= at < after:
            return True
    if low == 0:  # the whole corpus is the voice
        return False
    typed = _words(index, line, start, after, words) if prompt == start else 0
    count = _words(index, line, start, end, words)
    for first in range(max(0, typed - _PHRASE + 1), count - _PHRASE + 1):
        last = first + _PHRASE
        if _has_run(index, 0, size_of(index), words, first, last, _PHRASE) and not _has_run(
            index, low, high, words, first, last, _PHRASE
        ):
            return True
    return False


@step
def copies(index: Index, line: Ints, start: int, end: int, strict: int, words: Ints) -> bool:
    """Does the line repeat too long a run of the source? Case, marks and line breaks hide no copy.

    A short line copies only if all of it is in the source. For a chat there is no such exception,
    and `strict` is the longest run allowed; otherwise it is 0.
    """
    count = _words(index, line, start, end, words)
    # People count "well...no" as one word and a lone dash as another. Take the count that allows least.
    apart = lone_marks = 0
    for at in range(start, end):
        traits = index.traits[line[at]]
        if traits & APART or at == start:
            apart += 1
            if not traits & WORD and (at + 1 == end or index.traits[line[at + 1]] & (APART | WORD) != WORD):
                lone_marks += 1
    if strict or count + lone_marks > SHORT_LINE:
        allowed = min(strict or LONGEST_RUN, int(LARGEST_SHARE * apart + 1e-9)) - lone_marks
    else:
        allowed = count - 1
    return count > 0 and _has_run(index, 0, size_of(index), words, 0, count, max(allowed, 0) + 1)


@step
def _has_run(index: Index, low: int, high: int, words: Ints, first: int, count: int, length: int) -> bool:
    """Do the rows from `low` to `high` have `length` words in a row of `words[first:count]`?

    Any copied run holds its own rarest word, so only that word's occurrences need a look.
    """
    anchor = -1
    for window in range(first, count - length + 1):
        if anchor >= window:
            continue
        anchor = window
        for at in range(window + 1, window + length):
            if frequency(index, words[at]) <= frequency(index, words[anchor]):
                anchor = at
        begin, stop = find(index, low, high, words, anchor, anchor + 1)
        for row in range(begin, stop):
            position = index.rows[row]
            before = _shared(index, words, anchor, first - 1, position, -1)
            if before + 1 + _shared(index, words, anchor, count, position, 1) >= length:
                return True
    return False


@step
def _shared(index: Index, words: Ints, at: int, stop: int, position: int, way: int) -> int:
    """How many words, going one way from `words[at]` and from `position` in the source, are the same."""
    same = 0
    at, position = at + way, position + way
    while at != stop and 0 <= position < size_of(index):
        token = index.tokens[position]
        if index.traits[token] & WORD:
            if index.word_of[token] != index.word_of[words[at]]:
                break
            same += 1
            at += way
        position += way
    return same


@step
def loops(index: Index, line: Ints, start: int, end: int, words: Ints) -> bool:
    """Does a word or two come three times running, or a longer phrase twice?"""
    count = _words(index, line, start, end, words)
    for period in range(1, count // 2 + 1):
        same = 0
        for at in range(period, count):
            same = same + 1 if index.word_of[words[at]] == index.word_of[words[at - period]] else 0
            if same == (2 * period if period < 3 else period):
                return True
    return False


@step
def balanced(index: Index, line: Ints, start: int, end: int) -> bool:
    depth, singles, quoting = 0, 0, False
    for at in range(start, end):
        traits = index.traits[line[at]]
        change = (1 if traits & OPEN else 0) - (1 if traits & CLOSE else 0)
        if not traits & SINGLE:
            depth += change
        elif singles or change > 0 or not (traits & APART or index.traits[line[max(start, at - 1)]] & WORD):
            singles += change  # otherwise it is an apostrophe: ’tis, goin’
        if min(depth, singles) < 0:
            return False
        if traits & QUOTE:
            closes = not traits & APART and (at + 1 == end or spaced(index, line[at + 1]))
            if closes and not quoting:
                return False
            quoting = not quoting
    return depth == singles == 0 and not quoting


@step
def _words(index: Index, line: Ints, start: int, end: int, words: Ints) -> int:
    count = 0
    for at in range(start, end):
        if index.traits[line[at]] & WORD:
            words[count] = line[at]
            count += 1
    return count
