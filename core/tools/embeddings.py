"""Turns a trained model's word embeddings into a vector for each family of words."""

import numpy as np
from scipy import sparse

from core.index.smoothing import Ids
from core.tools.vectors import Vectors, unit
from core.tools.vocabulary import Vocabulary


def by_family(table: np.ndarray, row_of_word: Ids, vocabulary: Vocabulary) -> Vectors:
    """A unit vector for each family, or zeros if none of its words has a row in the table."""
    table = unit(table - table.mean(0))  # what all words share tells none apart
    rows = row_of_word[vocabulary.words]
    weights, shape = vocabulary.counts * (rows >= 0), (len(vocabulary.uses), len(table))
    members = sparse.csr_array((weights, (vocabulary.families, rows.clip(min=0))), shape)
    return unit(np.asarray(members @ table, np.float32))
