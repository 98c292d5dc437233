"""Count-based word vectors: co-occurrence counts, weighted by PPMI and reduced to a few dimensions."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core.index.jit import Ints
from core.index.suffix_index import SuffixIndex
from core.tools.vocabulary import NO_FAMILY, Vocabulary

Vectors = NDArray[np.float32]

_DIMENSIONS = 96
_CONTEXTS = 3000  # only this many of the commonest words count as contexts
_BESIDE = (-2, -1, 1, 2)  # offsets counted separately, which capture a word's grammar
_NEAR = (-4, -3, -2, -1, 1, 2, 3, 4)  # offsets pooled, without stop words, which capture its topic
_SUBJECT_WEIGHT = 0.8
_MOST_USES = 300  # sampled for one family; more add nothing
_MOST_IN_ALL = 800_000  # uses sampled in all, which bounds time and memory for any corpus
_PASSES = 3


class WordVectors:
    """A vector for each word family. A word's inflections share one vector and one number in `vocabulary.family_of`."""

    def __init__(self, model: SuffixIndex) -> None:
        self.vocabulary = vocabulary = Vocabulary(model)
        self.by_family = unit(_reduced(_contexts(model, vocabulary)))
        self.nbytes = self.by_family.nbytes + vocabulary.nbytes

    def by_word(self, by_family: Vectors) -> Vectors:
        vectors = np.zeros((len(self.vocabulary.family_of), by_family.shape[1]), np.float32)
        vectors[self.vocabulary.words] = by_family[self.vocabulary.families]
        return vectors


def unit(vectors: Vectors) -> Vectors:
    """Scale each row to length 1. A row of zeros stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(np.divide(vectors, lengths, np.zeros_like(vectors), where=lengths > 1e-6))


def joined(*spaces: Vectors) -> Vectors:
    """Concatenate unit vectors from several spaces, so that their cosine is the mean of the spaces' cosines."""
    return np.hstack(spaces) / np.float32(len(spaces) ** 0.5)


def _contexts(model: SuffixIndex, vocabulary: Vocabulary) -> sparse.csr_array:
    """Return the weighted co-occurrence matrix, (families, contexts)."""
    index, counts, family = model.index, model.word_counts(), vocabulary.family_of
    positions, starts = _sample(model, vocabulary)

    def table(offsets: tuple[int, ...], columns: np.ndarray, *, placed: bool) -> sparse.csr_array:
        """Count and weight the contexts at `offsets`. `columns` maps a word to its column, or _CONTEXTS to skip it."""
        places, by_token = len(offsets) if placed else 1, columns.astype(np.int32)[index.word_of]
        seen = by_token[index.tokens[positions[:, None] + np.array(offsets, np.int32)]]  # (uses, offsets)
        counted = seen < _CONTEXTS
        ends = np.append(0, np.cumsum(counted.sum(1))).astype(np.int32)[starts]
        cells = (seen * places + np.arange(places, dtype=np.int32))[counted]
        found = sparse.csr_array((np.ones(len(cells), np.float32), cells, ends), (len(starts) - 1, _CONTEXTS * places))
        found.sum_duplicates()
        return _weighted(found)

    common = np.argsort(-counts, kind="stable")[:_CONTEXTS]  # marks too
    ranks = np.full(len(counts), _CONTEXTS)
    ranks[common] = np.arange(len(common))
    telling = (family != NO_FAMILY) & ~np.append(vocabulary.stop, True)[family]
    subject = table(_NEAR, np.where(telling, family, _CONTEXTS), placed=False)
    return sparse.hstack((table(_BESIDE, ranks, placed=True), _SUBJECT_WEIGHT * subject), "csr", np.float32)


def _sample(model: SuffixIndex, vocabulary: Vocabulary) -> tuple[Ints, Ints]:
    """Return the corpus positions of an even sample of each family's uses, and each family's offset among them."""
    most, uses = _MOST_USES, vocabulary.uses
    while np.minimum(uses, most).sum() > _MOST_IN_ALL:
        most = most * 4 // 5
    order = np.argsort(vocabulary.families, kind="stable")
    words, counts, families = vocabulary.words[order], vocabulary.counts[order], vocabulary.families[order]
    taken = np.ceil(counts * np.minimum(1, most / uses)[families]).astype(np.int64)
    firsts = np.cumsum(taken) - taken
    nth = (np.arange(taken.sum()) - firsts.repeat(taken) + 0.5) * (counts / taken).repeat(taken)
    positions = model.index.rows[model.index.first_row[words].repeat(taken) + nth.astype(np.int64)]
    return positions, np.append(firsts[np.searchsorted(families, np.arange(len(uses)))], len(positions))


def _weighted(counts: sparse.csr_array) -> sparse.csr_array:
    """Convert counts to positive pointwise mutual information (PPMI), with more weight for frequent pairs."""
    rows, columns = counts.sum(1), counts.sum(0) ** 0.75
    expected = rows.repeat(np.diff(counts.indptr)) * columns[counts.indices] / (columns.sum() or 1)
    counts.data = np.log(counts.data / expected).clip(min=0) * np.log1p(counts.data) ** 0.7
    counts.eliminate_zeros()
    return counts


def _reduced(table: sparse.csr_array) -> Vectors:
    """Project the rows onto the table's main directions, found by power iteration from a seeded random start."""
    basis = np.random.default_rng(0).standard_normal((table.shape[1], _DIMENSIONS), np.float32)
    used = np.flatnonzero(np.bincount(table.indices, minlength=table.shape[1]))  # a small corpus fills few columns
    table, basis = table[:, used], basis[used]
    for _ in range(_PASSES):
        basis = table.T @ (table @ basis)
        # Re-orthonormalise. A tiny corpus has fewer than _DIMENSIONS directions, so the rest are zeroed.
        squares, turn = np.linalg.eigh(basis.T.astype(float) @ basis)
        real = squares > 1e-10 * squares[-1]
        basis = (basis @ (turn * real / np.sqrt(np.where(real, squares, 1)))).astype(np.float32)
    return np.asarray(table @ basis)
