"""Turns lines into token numbers.

The tokenizer's pattern is the slow part, so it sees each distinct space-separated chunk only once.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, repeat

import numpy as np

from core.index.jit import Bytes, Ints, Longs, kernel, step
from core.text.tokens import tokenize

BOUNDARY = 0  # the number of the token that stands before every line, and of its word
_SPACE = 32
_NEWLINE = 10
_LOWER_HALF = 0xFFFFFFFF


def number(lines: Sequence[str]) -> tuple[Ints, list[str]]:
    """Return the numbers of all tokens, with a boundary before each line, and the token of each number."""
    text = np.frombuffer("\n".join(["", *lines]).encode(), np.uint8)
    chunks, distinct = _number_chunks(text)
    pieces = tokenize(distinct.tobytes().decode()[1:])
    numbers = defaultdict(count(BOUNDARY + 1).__next__, {"": BOUNDARY})
    spelled = np.fromiter(map(numbers.__getitem__, chain([""], pieces)), np.int32, len(pieces) + 1)
    begins_chunk = np.fromiter(map(str.startswith, numbers, repeat(" ")), bool, len(numbers))
    begins_chunk[BOUNDARY] = True
    return _expand(chunks, spelled, np.flatnonzero(np.append(begins_chunk[spelled], True)), len(text)), list(numbers)


@kernel
def _number_chunks(text: Bytes) -> tuple[Ints, Bytes]:
    """Number chunks from 1, and line breaks 0. Also return the distinct chunks, each after a space."""
    chunks = np.empty(len(text) + 1, np.int32)  # pages that are never written cost no memory
    distinct = np.empty(len(text) + 1, np.uint8)
    starts = np.empty(len(text) // 2 + 3, np.int64)  # of each chunk in `distinct`
    table = np.zeros(1 << 11, np.int64)  # a chunk's hash in the upper half, its number in the lower
    starts[1] = at = found = known = 0
    while at < len(text):
        table = _doubled(table)
        at, found, known = _scan(text, at, chunks, found, distinct, starts, known, table)
    return chunks[:found], distinct[: starts[known + 1]]


@step
def _scan(
    text: Bytes, at: int, chunks: Ints, found: int, distinct: Bytes, starts: Longs, known: int, table: Longs
) -> tuple[int, int, int]:
    """Read on from `at` until the text ends or the hash table is half full."""
    while at < len(text) and 2 * known < len(table):
        if text[at] <= _SPACE:
            if text[at] == _NEWLINE:
                chunks[found] = BOUNDARY
                found += 1
            at += 1
            continue
        begin, bits = at, np.uint64(0)  # unsigned: compiled code may do anything on a signed overflow
        while at < len(text) and text[np.uint64(at)] > _SPACE:
            bits = (bits + np.uint64(text[np.uint64(at)])) * np.uint64(0x2545F4914F6CDD1D)
            at += 1
        mixed = np.int64(bits >> np.uint64(33))
        slot = mixed & (len(table) - 1)
        while table[slot]:
            if table[slot] >> 32 == mixed and _spelled(distinct, starts, table[slot] & _LOWER_HALF, text, begin, at):
                break
            slot = (slot + 1) & (len(table) - 1)
        if not table[slot]:
            known += 1
            table[slot] = mixed << 32 | known
            distinct[starts[known]] = _SPACE
            for offset in range(at - begin):
                distinct[starts[known] + 1 + offset] = text[begin + offset]
            starts[known + 1] = starts[known] + 1 + at - begin
        chunks[found] = table[slot] & _LOWER_HALF
        found += 1
    return at, found, known


@step
def _spelled(distinct: Bytes, starts: Longs, chunk: int, text: Bytes, begin: int, end: int) -> bool:
    start = starts[chunk] + 1
    if starts[chunk + 1] - start != end - begin:
        return False
    while begin < end and distinct[np.uint64(start)] == text[np.uint64(begin)]:
        start, begin = start + 1, begin + 1
    return begin == end


@kernel
def _doubled(old: Longs) -> Longs:
    table = np.zeros(2 * len(old), np.int64)
    for entry in old:
        slot = (entry >> 32) & (len(table) - 1)
        while entry and table[slot]:
            slot = (slot + 1) & (len(table) - 1)
        table[slot] |= entry
    return table


@kernel
def _expand(chunks: Ints, spelled: Ints, starts: Longs, most: int) -> Ints:
    """Replace each chunk with its tokens, which are `spelled[starts[chunk]:starts[chunk + 1]]`."""
    tokens, size = np.empty(most, np.int32), 0
    for chunk in chunks:
        for at in range(starts[chunk], starts[chunk + 1]):
            tokens[np.uint64(size)] = spelled[np.uint64(at)]
            size += 1
    return tokens[:size]


UNKNOWN = -1  # the number of a prompt's token that the corpus lacks
