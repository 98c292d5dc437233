"""A channel's recent lines, as 16-bit hashes of spellings, so that they are valid for any voice and any model.

A line gives a hash for runs of three words, and a last one for all its words. The record is two queues, oldest first:
the hashes of whole lines, then those of phrases.
"""

import numpy as np
from numpy.typing import NDArray

from core.index.jit import Bytes, Ints, kernel, step
from core.index.rows import Arrays, Index
from core.text.tokens import WORD

Hashes = NDArray[np.uint16]
HASH_COUNT = 1 << 16
FRESHEST = 255
_LINES, _PHRASES = 256, 768
_BLANK = np.frombuffer(bytes(2 * (_LINES + _PHRASES)), "<u2")
_LATEST_LINES = 16  # how far back `times_just_said` looks
_STRIDE = 3  # any of its hashes detects a repeated phrase, so keeping one in three covers more lines
_LOW_BITS = 0x7FFFFFFF  # masked values can be multiplied without overflow


def hashes_in(recent: bytes) -> Hashes:
    """View a record as an array of hashes. Bytes of the wrong length count as an empty record."""
    return np.frombuffer(recent, "<u2") if len(recent) == _BLANK.nbytes else _BLANK


def remembered(recent: bytes, arrays: Arrays, line: Ints) -> bytes:
    """Return the record with a line of tokens added."""
    old, new = hashes_in(recent), _hashes_of(arrays, line)[-_PHRASES:].astype("<u2")
    return np.concatenate((old[1:_LINES], new[-1:], old[_LINES + len(new) - 1 :], new[:-1])).tobytes()


def times_just_said(recent: bytes, arrays: Arrays, line: Ints) -> int:
    return int(np.count_nonzero(hashes_in(recent)[_LINES - _LATEST_LINES : _LINES] == _hashes_of(arrays, line)[-1]))


@kernel
def _hashes_of(arrays: Arrays, line: Ints) -> Ints:
    hashes = np.empty(len(line) + 1, np.int32)
    return hashes[: hash_line(Index(*arrays), line, 0, len(line), _STRIDE, hashes)]


@step
def mark_stale(hashes: Hashes, table: Bytes) -> None:
    """Write each hash's recency into `table`, indexed by hash: FRESHEST for the newest, half that for the oldest."""
    for at in range(len(hashes)):
        table[hashes[at]] = 128 + (128 * at // _LINES if at < _LINES else 128 * (at - _LINES) // _PHRASES)


@step
def hash_line(index: Index, line: Ints, start: int, end: int, stride: int, hashes: Ints) -> int:
    """Write the line's hashes into `hashes`, at most one per token plus one. Return how many."""
    count = words = last = pair = whole = 0
    for at in range(start, end):
        if index.traits[line[at]] & WORD:
            word, words = _hashed(index, line[at]), words + 1
            if words > 2 and words % stride == 0:
                hashes[count], count = _mixed(pair, word) >> 15, count + 1
            last, pair, whole = word, _mixed(last, word), _mixed(whole + 1, word)
    hashes[count] = whole >> 15
    return count + 1


@step
def _hashed(index: Index, token: int) -> int:
    bits = 0
    for at in range(index.spelling_at[token], index.spelling_at[token + 1]):
        if index.spelling[at] != ord(" "):
            bits = _mixed(bits, index.spelling[at] | 0x20)  # lower-cases an ASCII letter
    return bits


@step
def _mixed(bits: int, more: int) -> int:
    return ((bits ^ bits >> 13 ^ more << 1) & _LOW_BITS) * 0x2F0B4C47 & _LOW_BITS
