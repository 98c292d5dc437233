"""Members' voices. A chat's index stores a hash of each line's author, so consent can change without a rebuild."""

import hashlib
from collections.abc import Sequence

import numpy as np

from core.corpora.members import member_of
from core.index.suffix_index import NOBODY, SuffixIndex

_HASHES = "author_marks"


def with_authors(model: SuffixIndex, authors: Sequence[str | None]) -> SuffixIndex:
    hashes = {author: _member_hash(member_of(author)) for author in set(authors)}
    return SuffixIndex(
        {**model.arrays, _HASHES: np.fromiter(map(hashes.__getitem__, authors), np.uint64, len(authors))}
    )


def has_authors(model: SuffixIndex) -> bool:
    return _HASHES in model.arrays


def lines_by(model: SuffixIndex, member: str) -> np.ndarray:
    """Return a (lines,) mask of the lines that the member wrote."""
    return np.asarray(model.arrays[_HASHES] == _member_hash(member))


def imitation(model: SuffixIndex, member: str) -> SuffixIndex:
    """Return the same model, with the member as its only speaker."""
    return model.with_speakers(np.where(lines_by(model, member), 0, NOBODY).astype(np.int32), 1)


def _member_hash(member: str | None) -> np.uint64:
    return np.uint64(int.from_bytes(hashlib.blake2b(member.encode(), digest_size=8).digest()) if member else 0)
