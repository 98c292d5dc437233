"""Members' voices. A chat's model has a mark for each line's author, so consent can change without a rebuild."""

import hashlib
from collections.abc import Sequence

import numpy as np

from core.corpora.members import member_of
from core.index.suffix_index import NOBODY, SuffixIndex

_MARKS = "author_marks"


def with_authors(model: SuffixIndex, authors: Sequence[str | None]) -> SuffixIndex:
    marks = {author: _mark(member_of(author)) for author in set(authors)}
    return SuffixIndex({**model.arrays, _MARKS: np.fromiter(map(marks.__getitem__, authors), np.uint64, len(authors))})


def has_authors(model: SuffixIndex) -> bool:
    return _MARKS in model.arrays


def lines_by(model: SuffixIndex, member: str) -> np.ndarray:
    """(lines,) True for each of theirs."""
    return np.asarray(model.arrays[_MARKS] == _mark(member))


def imitation(model: SuffixIndex, member: str) -> SuffixIndex:
    """The same model, with the member as its only speaker."""
    return model.with_speakers(np.where(lines_by(model, member), 0, NOBODY).astype(np.int32), 1)


def _mark(member: str | None) -> np.uint64:
    return np.uint64(int.from_bytes(hashlib.blake2b(member.encode(), digest_size=8).digest()) if member else 0)
