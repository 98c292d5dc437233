"""Word classes, induced from a corpus in any language by Kneser and Ney's exchange algorithm.

Each word moves to the class that makes a class bigram likeliest. Words that look alike attract each other, as in
Clark's version, so the classes come out close to parts of speech.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from core.index.jit import Ints, Longs, kernel, step
from core.index.suffix_index import SuffixIndex
from core.text.tokens import LOWER, WORD

Floats = NDArray[np.float64]
Rows = tuple[Ints, Ints, Longs]  # a CSR matrix: row offsets, column indices and counts

_MOST_CLASSES = 100
_MOST_WORDS = 20_000
_RARE = 2  # uses; a word this rare has too little data, so rare words of one shape move together
_ROUNDS = 6
_SHAPE_WEIGHT = 2.0  # the weight of a word's shape, in uses
_TABULATED = 1 << 16


def induce_classes(model: SuffixIndex, most: int = _MOST_CLASSES) -> np.ndarray:
    """Return each word's class, (words,). Class 0 holds only the line boundary. A small corpus gets fewer classes."""
    counts = model.word_counts()
    shapes = np.unique(word_shapes(model), return_inverse=True)[1]
    ranked = 1 + np.argsort(-counts[1:], kind="stable")[:_MOST_WORDS]
    alone = np.append(0, ranked[counts[ranked] > _RARE])
    unit_of = (len(alone) + shapes).astype(np.int32)  # a unit is a word, or all the rare words of one shape
    unit_of[alone] = np.arange(len(alone))
    shape_of = np.append(shapes[alone], np.arange(shapes.max() + 1))
    text = unit_of[model.index.word_of][model.index.tokens[: model.size + 1]]
    pairs = coo_array((np.ones(model.size, np.int64), (text[:-1], text[1:])), (len(shape_of),) * 2).tocsr()
    after, before = ((m.indptr.astype(np.int32), m.indices.astype(np.int32), m.data) for m in (pairs, pairs.T.tocsr()))

    count = int(np.clip(np.sqrt(model.size) / 3, 3, most))
    classes = np.minimum(np.arange(len(shape_of)), count - 1)  # the commonest words each begin a class
    between = np.bincount(classes[text[:-1]] * count + classes[text[1:]], minlength=count**2).reshape(count, count)
    by_shape = np.bincount(shape_of * count + classes, minlength=(shapes.max() + 1) * count).reshape(-1, count)
    table = np.arange(_TABULATED, dtype=np.float64) * np.log(np.arange(_TABULATED, dtype=np.float64).clip(1))
    scratch = np.zeros((2, count), np.int64)
    for _ in range(_ROUNDS):
        sizes, members = between.sum(1), by_shape.sum(0)
        _exchange(after, before, shape_of, classes, between, sizes, by_shape, members, table, scratch, np.empty(count))
    return np.asarray(classes[unit_of], np.int32)


def word_shapes(model: SuffixIndex) -> list[str]:
    """Return each word's `word_shape`, indexed by word number."""
    firsts = np.flatnonzero(np.diff(model.index.word_of, prepend=-1))
    return list(map(word_shape, model.words(), np.bitwise_or.reduceat(model.index.traits, firsts).tolist()))


def word_shape(word: str, traits: int) -> str:
    """Return a word's shape: whether it is punctuation, a number or a name, or else its last two letters."""
    if not traits & WORD:
        return "."
    if any(map(str.isdigit, word[:2])):
        return "0" + word[-1] * word[-1].isalpha()
    if not traits & LOWER and word != word.upper():  # some scripts have no capitals
        return "A's" if word.endswith("'s") else "A"
    return word[-2:]


@kernel
def _exchange(
    after: Rows,
    before: Rows,
    shape_of: Longs,
    classes: Longs,
    between: Longs,  # (classes, classes) bigram counts
    sizes: Longs,  # (classes,) in tokens
    by_shape: Longs,  # (shapes, classes) in units
    members: Longs,  # (classes,) in units
    table: Floats,
    scratch: Longs,
    gains: Floats,
) -> None:
    """Take each unit out of its class, and put it into the best."""
    right, left = scratch[0], scratch[1]
    for unit in range(1, len(classes)):
        uses, doubled = _neighbours(after, unit, classes, right)
        _neighbours(before, unit, classes, left)
        alike = by_shape[shape_of[unit]]
        _move(between, sizes, alike, members, classes[unit], right, left, uses, doubled, -1)
        for one in range(len(gains)):
            gains[one] = _SHAPE_WEIGHT * np.log((alike[one] + 0.1) / (members[one] + 10))
            gains[one] -= 2 * _nlogn_delta(table, sizes[one], uses)
            gains[one] += _nlogn_delta(table, between[one, one], right[one] + left[one] + doubled)
            gains[one] -= _nlogn_delta(table, between[one, one], right[one]) + _nlogn_delta(
                table, between[one, one], left[one]
            )
        for other in range(len(gains)):
            if right[other]:
                for one in range(len(gains)):
                    gains[one] += _nlogn_delta(table, between[one, other], right[other])
            if left[other]:
                for one in range(len(gains)):
                    gains[one] += _nlogn_delta(table, between[other, one], left[other])
        best = 1
        for one in range(2, len(gains)):
            best = one if gains[one] > gains[best] else best
        classes[unit] = best
        _move(between, sizes, alike, members, best, right, left, uses, doubled, 1)


@step
def _neighbours(rows: Rows, unit: int, classes: Longs, out: Longs) -> tuple[int, int]:
    """Count the unit's neighbours by class. Return its uses, and how often it is its own neighbour."""
    starts, columns, counts = rows
    uses = doubled = 0
    for one in range(len(out)):
        out[one] = 0
    for at in range(starts[unit], starts[unit + 1]):
        uses += counts[at]
        if columns[at] == unit:
            doubled = counts[at]
        else:
            out[classes[columns[at]]] += counts[at]
    return uses, doubled


@step
def _move(
    between: Longs,
    sizes: Longs,
    alike: Longs,
    members: Longs,
    to: int,
    right: Longs,
    left: Longs,
    uses: int,
    doubled: int,
    sign: int,
) -> None:
    for other in range(len(sizes)):
        between[to, other] += sign * right[other]
        between[other, to] += sign * left[other]
    between[to, to] += sign * doubled
    sizes[to] += sign * uses
    alike[to] += sign
    members[to] += sign


@step
def _nlogn_delta(table: Floats, count: int, more: int) -> float:
    """Return how much n log n grows when n goes from `count` to `count + more`. `table` caches it for small n."""
    total = count + more
    if total < _TABULATED:
        return table[np.uint64(total)] - table[np.uint64(count)]  # type: ignore[no-any-return]
    return total * np.log(total) - count * np.log(max(count, 1))  # type: ignore[no-any-return]
