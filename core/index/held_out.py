"""A corpus as the trainer sees it: one long text to learn from, and passages held out to measure on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.index.numbering import BOUNDARY
from core.index.suffix_index import SuffixIndex
from core.text.tokens import WORD

ANYONE = 0  # the speaker of a line without one, and of the whole corpus's voice; the rest count from 1
MOST_SPEAKERS = 256
FEWEST_HELD = 20  # tokens; on fewer, a perplexity means nothing
_HELD_SHARE = 0.08
_MOST_HELD = 20_000  # tokens
_PASSAGES = 40  # how many to hold out
_SHORTEST_PASSAGE = 40  # tokens


@dataclass(frozen=True)
class Text:
    """Lines end to end, with a boundary before each and after the last."""

    words: np.ndarray  # (size + 1,)
    speakers: np.ndarray  # (size,) who says the word after this one

    @classmethod
    def of(cls, model: SuffixIndex) -> Self:
        speakers = model.speaker_at() + 1
        words = np.append(model.index.word_of[model.index.tokens[: model.size]], BOUNDARY)
        return cls(words.astype(np.int64), np.where(speakers > MOST_SPEAKERS, ANYONE, speakers).astype(np.int64))

    def excerpt(self, size: int, pieces: int = 20) -> Self:
        """Return evenly spaced pieces, of about `size` tokens in all."""
        starts = np.arange(pieces)[:, None] * len(self) // pieces
        at = (starts + np.arange(max(1, size // pieces))).ravel() % len(self)
        return type(self)(np.append(self.words[at], self.words[at[-1] + 1]), self.speakers[at])

    def __len__(self) -> int:
        return len(self.speakers)


def hold_out(model: SuffixIndex) -> tuple[SuffixIndex, SuffixIndex]:
    """Split an index into training lines and held-out lines. The same index always splits the same way."""
    random = np.random.default_rng(0)
    tokens = model.index.tokens[: model.size]
    starts = np.flatnonzero(tokens == BOUNDARY)
    wanted = min(_HELD_SHARE * model.size, _MOST_HELD)
    _, passage_of = np.unique(starts // max(_SHORTEST_PASSAGE, int(wanted / _PASSAGES)), return_inverse=True)
    passages = passage_of[-1] + 1
    held = np.isin(passage_of, random.choice(passages, max(1, round(passages * wanted / model.size)), replace=False))
    # Do not hold out a duplicate of a training line, which would measure memorisation. Case and marks are ignored.
    is_word = (model.index.traits & WORD)[tokens]
    codes = random.integers(1 << 62, size=len(model.index.first_row))[model.index.word_of[tokens]] * is_word
    fingerprints = np.add.reduceat(codes, starts)
    held &= ~np.isin(fingerprints, fingerprints[~held])
    return model.only(~held), model.only(held)
