"""Count vectors: a word is known by the words around it, weighted by surprise and reduced to a few dimensions."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core.markov.jit import Longs
from core.markov.model import Markov
from core.tools.words import commonest

Vectors = NDArray[np.float32]

_MOST_WORDS = 30_000
_DIMENSIONS = 96


class WordVectors:
    def __init__(self, model: Markov) -> None:
        counts = model.word_counts()
        words = commonest(model, _MOST_WORDS, emoji=True)
        words = words[counts[words] > 1]
        reduced = _reduced(_weighted(_company(model, words)))
        self.vectors: Vectors = np.zeros((len(counts), reduced.shape[1]), np.float32)  # by word number
        self.vectors[words] = unit(reduced)
        self.nbytes = self.vectors.nbytes


def unit(vectors: Vectors) -> Vectors:
    """Rows of length 1, or of zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(np.divide(vectors, lengths, np.zeros_like(vectors), where=lengths > 1e-6))


def _company(model: Markov, words: Longs) -> sparse.csr_array:
    index, counts = model.index, model.word_counts()
    contexts = np.argsort(-counts, kind="stable")[:5000]
    column_of = np.full(len(counts), len(contexts), np.int32)
    column_of[contexts] = np.arange(len(contexts))
    uses = np.minimum(counts[words], 500)
    starts = np.concatenate(([0], np.cumsum(uses)))
    nth = np.arange(starts[-1]) - np.repeat(starts[:-1], uses)
    at = index.rows[np.repeat(index.first_row[words], uses) + (nth * np.repeat(counts[words] / uses, uses)).astype(int)]
    offsets = np.array([-2, -1, 1, 2], np.int32)
    columns = column_of[index.word_of][index.tokens[at[:, None] + offsets]] * 4 + np.arange(4, dtype=np.int32)
    table = sparse.csr_array(
        (np.ones(columns.size, np.float32), columns.ravel(), 4 * starts), (len(words), 4 * len(contexts) + 4)
    )
    table.sum_duplicates()
    return table[:, :-4]


def _weighted(table: sparse.csr_array) -> sparse.csr_array:
    """Positive pointwise mutual information."""
    rows, columns = table.sum(1), table.sum(0) ** 0.75
    expected = np.repeat(rows, np.diff(table.indptr)) * columns[table.indices] / columns.sum()
    table.data = np.log(table.data / expected).clip(min=0).astype(np.float32)
    table.eliminate_zeros()
    return table


def _reduced(table: sparse.csr_array) -> Vectors:
    """A randomized singular value decomposition."""
    basis = np.random.default_rng(0).standard_normal((table.shape[1], _DIMENSIONS), np.float32)
    for _ in range(2):
        basis = table.T @ (table @ basis)
        values, turn = np.linalg.eigh((basis.T @ basis).astype(float))
        basis = basis @ (turn / np.sqrt(values.clip(min=1e-6 * values[-1] + 1e-12))).astype(np.float32)
    return np.asarray(table @ basis)
