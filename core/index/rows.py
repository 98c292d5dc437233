"""The suffix index: every position in the corpus, sorted by the words that follow it.

All occurrences of a context are then neighbouring rows, whatever its length. A *token* is text as written;
a *word* is a token without its case and spacing. Contexts match on words and output is made of tokens.
"""

from typing import NamedTuple

import numpy as np

from core.index.jit import Bytes, Ints, kernel, step
from core.index.numbering import BOUNDARY
from core.text.tokens import APART, HIDDEN, LOWER, STOP

DEPTH = 6  # rows are sorted by this many words, marks included


class Index(NamedTuple):
    tokens: Ints  # (size + DEPTH,) the corpus; its start is repeated at its end, so no look-ahead overruns
    rows: Ints  # (size,) sorted positions; with speakers, the same again speaker by speaker: (2 * size,)
    first_row: Ints  # (words + 1,) where the rows of each word begin
    word_of: Ints  # (distinct tokens,)
    traits: Bytes  # (distinct tokens,)
    spelling: Bytes  # the distinct tokens in UTF-8, one after another
    spelling_at: Ints  # (distinct tokens + 1,)


# An Index as kernels take it: numba dispatches on a plain tuple much faster than on a named one.
Arrays = tuple[Ints, Ints, Ints, Ints, Bytes, Bytes, Ints]


def sort_rows(words: Ints, word_count: int) -> tuple[Ints, Ints]:
    """Return `rows` and `first_row` for a corpus read as a ring."""
    first_row = offsets(np.bincount(words, minlength=word_count))
    rows, spare = np.arange(len(words), dtype=np.int32), np.empty(len(words), np.int32)
    for _ in range(DEPTH):
        # Rows sorted d deep, each moved back a word and then grouped by that word, are sorted d + 1 deep.
        regroup(rows, 1, words, first_row.copy(), spare)
        rows, spare = spare, rows
    return rows, first_row


def offsets(sizes: np.ndarray) -> Ints:
    return np.concatenate(([0], np.cumsum(sizes))).astype(np.int32)


@kernel
def regroup(rows: Ints, back: int, group_of: Ints, free: Ints, out: Ints) -> None:
    """Move each position `back` and sort by its group, stably. `free` is where each group goes in `out`."""
    for row in rows:
        position = row - back if row >= back else len(rows) - 1
        group = np.uint32(group_of[np.uint32(position)])  # unsigned, or each use is checked for a minus sign
        place = free[group]
        out[np.uint32(place)], free[group] = position, place + 1


@step
def size_of(index: Index) -> int:
    return len(index.tokens) - DEPTH


@step
def find(index: Index, low: int, high: int, line: Ints, start: int, end: int) -> tuple[int, int]:
    """Return the rows between `low` and `high` that begin with the words of the tokens `line[start:end]`."""
    known = 0
    if low == 0:  # the whole corpus has a table for the first word
        word = index.word_of[line[start]]
        low, high, known = index.first_row[word], index.first_row[word + 1], 1
    for offset in range(known, end - start):
        word = index.word_of[line[start + offset]]
        low = _first_not_below(index, low, high, offset, word)
        reach = 1  # most contexts are rare, so the end of their rows is near the start
        while low + reach < high and _word_at(index, low + reach, offset) == word:
            reach *= 4
        high = _first_not_below(index, low, min(high, low + reach), offset, word + 1)
    return low, high


@step
def _word_at(index: Index, row: int, offset: int) -> int:
    return int(index.word_of[index.tokens[index.rows[row] + offset]])


@step
def _first_not_below(index: Index, low: int, high: int, offset: int, word: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if _word_at(index, middle, offset) < word:
            low = middle + 1
        else:
            high = middle
    return low


@step
def frequency(index: Index, token: int) -> int:
    word = index.word_of[token]
    return int(index.first_row[word + 1] - index.first_row[word])


@step
def spaced(index: Index, token: int) -> bool:
    return bool(index.spelling[index.spelling_at[token]] == ord(" "))


@step
def is_hidden(index: Index, token: int) -> bool:
    """Whether the token is the placeholder for a private word."""
    return bool(index.traits[token] & HIDDEN == HIDDEN)


@step
def opens_sentence(index: Index, before: int, token: int) -> bool:
    return bool(before == BOUNDARY or (index.traits[before] & STOP and index.traits[token] & (APART | LOWER) == APART))


@step
def rows_of_word(index: Index, low: int, high: int, word: int) -> tuple[int, int]:
    """Return the rows between `low` and `high` that begin with a word. A negative (unknown) word has none."""
    if word < 0:
        return 0, 0
    if low == 0:
        return np.int64(index.first_row[word]), np.int64(index.first_row[word + 1])  # type: ignore[return-value]
    low = _first_not_below(index, low, high, 0, word)
    return low, _first_not_below(index, low, high, 0, word + 1)
