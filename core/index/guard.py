"""The copy guard, and the other checks on a line: loops, a chat's private phrases, and unmatched marks.

A line is `line[start:end]`, and `line[prompt:after]` is the member's prompt in it. `index` is the corpus's. `lexicon`
has the tables for the line's tokens: the index itself for a Markov walk, or a `TokenizedLine`'s.
`words` is scratch space.
"""

import numpy as np

from core.index.jit import Ints, kernel, step
from core.index.rows import Arrays, Index, is_hidden, rows_of_word, size_of, spaced
from core.style import SHORT_LINE
from core.text.tokens import APART, CLOSE, OPEN, QUOTE, SINGLE, WORD

LONGEST_RUN = 15  # words that a line may copy
LARGEST_SHARE = 0.7  # of a line that may be one copied run
_PHRASE = 5  # words in a row that a real person's voice never takes from somebody else
_SHORT_PROMPT = 3  # tokens; a longer prompt is left out of the checks, since it may itself be a quotation


@kernel
def breaks_rules(corpus: Arrays, text: Arrays, low: int, high: int, prompt: int, after: int, strict: int) -> bool:
    """Run every check on a `TokenizedLine`. `low` and `high` are the voice's rows; for `strict`, see `_copies`."""
    index, lexicon = Index(*corpus), Index(*text)
    line, end = lexicon.tokens, len(lexicon.tokens)
    words = np.empty(end, np.int32)
    looped, copied = faults(index, lexicon, line, 0, prompt, after, end, strict, words)
    return looped or copied or (strict > 0 and reveals(index, lexicon, low, high, line, 0, prompt, after, end, words))


@kernel
def has_matched_marks(arrays: Arrays, line: Ints, start: int) -> bool:
    return balanced(Index(*arrays), line, start, len(line))


@step
def faults(
    index: Index, lexicon: Index, line: Ints, start: int, prompt: int, after: int, end: int, strict: int, words: Ints
) -> tuple[bool, bool]:
    """Whether the line loops, and whether it copies the corpus."""
    if after - prompt > _SHORT_PROMPT:
        looped = _loops(lexicon, line, start, prompt, words) or _loops(lexicon, line, after, end, words)
        copied = _copies(index, lexicon, line, start, prompt, strict, words)
        return looped, copied or _copies(index, lexicon, line, after, end, strict, words)
    copied = _copies(index, lexicon, line, start, end, strict, words)
    if not copied and after > start and end - after > SHORT_LINE:  # what follows the prompt must also pass alone
        copied = _copies(index, lexicon, line, after, end, 0, words)
    return _loops(lexicon, line, start, end, words), copied


@step
def reveals(
    index: Index,
    lexicon: Index,
    low: int,
    high: int,
    line: Ints,
    start: int,
    prompt: int,
    after: int,
    end: int,
    words: Ints,
) -> bool:
    """For a chat: whether the line holds a placeholder, or a phrase that only others than its speaker wrote."""
    for at in range(start, end):
        if is_hidden(lexicon, line[at]) and not prompt <= at < after:
            return True
    if low == 0:  # the whole corpus is the voice
        return False
    before, typed = _words(lexicon, line, start, prompt, words), _words(lexicon, line, prompt, after, words)
    for first in range(_words(lexicon, line, start, end, words) - _PHRASE + 1):
        last = first + _PHRASE
        if before <= first and last <= before + typed:  # the member typed all of it
            continue
        written = _has_run(index, 0, size_of(index), words, first, last, _PHRASE)
        if written and not _has_run(index, low, high, words, first, last, _PHRASE):
            return True
    return False


@step
def _copies(index: Index, lexicon: Index, line: Ints, start: int, end: int, strict: int, words: Ints) -> bool:
    """Whether the line repeats too long a run of the corpus. Case, marks and line breaks hide no copy.

    A short line copies only if all of it is in the corpus. For a chat there is no such exception,
    and `strict` is the longest run allowed; otherwise it is 0.
    """
    count = _words(lexicon, line, start, end, words)
    # People count "well...no" as one word and a lone dash as another. Take the count that allows least.
    apart = lone_marks = 0
    for at in range(start, end):
        traits = lexicon.traits[line[at]]
        if traits & APART or at == start:
            apart += 1
            if not traits & WORD and (at + 1 == end or lexicon.traits[line[at + 1]] & (APART | WORD) != WORD):
                lone_marks += 1
    if strict or count + lone_marks > SHORT_LINE:
        allowed = min(strict or LONGEST_RUN, int(LARGEST_SHARE * apart + 1e-9)) - lone_marks
    else:
        allowed = count - 1
    return count > 0 and _has_run(index, 0, size_of(index), words, 0, count, max(allowed, 0) + 1)


@step
def _has_run(index: Index, low: int, high: int, words: Ints, first: int, count: int, length: int) -> bool:
    """Whether the rows from `low` to `high` have `length` words in a row of `words[first:count]`.

    Any copied run contains its own rarest word, so only that word's occurrences need a look.
    """
    anchor = -1
    for window in range(first, count - length + 1):
        if anchor >= window:
            continue
        anchor = window
        for at in range(window + 1, window + length):
            if _uses(index, words[at]) <= _uses(index, words[anchor]):
                anchor = at
        begin, stop = rows_of_word(index, low, high, words[anchor])
        for row in range(begin, stop):
            position = index.rows[row]
            before = _shared(index, words, anchor, first - 1, position, -1)
            if before + 1 + _shared(index, words, anchor, count, position, 1) >= length:
                return True
    return False


@step
def _uses(index: Index, word: int) -> int:
    low, high = rows_of_word(index, 0, size_of(index), word)
    return high - low


@step
def _shared(index: Index, words: Ints, at: int, stop: int, position: int, way: int) -> int:
    """Count the words that match, going in direction `way` from `words[at]` and from `position` in the corpus."""
    same = 0
    at, position = at + way, position + way
    while at != stop and 0 <= position < size_of(index):
        token = index.tokens[position]
        if index.traits[token] & WORD:
            if index.word_of[token] != words[at]:
                break
            same += 1
            at += way
        position += way
    return same


@step
def _loops(lexicon: Index, line: Ints, start: int, end: int, words: Ints) -> bool:
    """Whether one or two words occur three times in a row, or a longer phrase twice."""
    count = _words(lexicon, line, start, end, words)
    for period in range(1, count // 2 + 1):
        same = 0
        for at in range(period, count):
            same = same + 1 if words[at] == words[at - period] else 0
            if same == (2 * period if period < 3 else period):
                return True
    return False


@step
def balanced(index: Index, line: Ints, start: int, end: int) -> bool:
    """Whether the line closes every bracket and quotation mark that it opens."""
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
def _words(lexicon: Index, line: Ints, start: int, end: int, words: Ints) -> int:
    """Write the numbers of the line's words, without its marks, into `words`. Return how many there are."""
    count = 0
    for at in range(start, end):
        if lexicon.traits[line[at]] & WORD:
            words[count] = lexicon.word_of[line[at]]
            count += 1
    return count
