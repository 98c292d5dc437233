"""A corpus's own lines, read back from its index."""

from collections.abc import Iterator, Sequence
from math import gcd
from random import Random

import numpy as np

from core.index.jit import Ints, Longs
from core.index.numbering import BOUNDARY, UNKNOWN
from core.index.suffix_index import SuffixIndex
from core.text.tokens import WORD, tokenize, traits
from core.tools.contexts import uses, words_at
from core.tools.counts import word_numbers


class RealLines:
    """Lines are numbered from 0, in the order of their sources."""

    def __init__(self, model: SuffixIndex) -> None:
        self.model = model
        # (lines + 1,) the position of the boundary before each line, and of the one after the last
        self.starts = np.append(np.flatnonzero(model.index.tokens[: model.size] == BOUNDARY), model.size)
        self.speakers, self.words = model.line_speakers(), model.words_a_line()
        self.nbytes = self.starts.nbytes + self.speakers.nbytes + self.words.nbytes

    def tokens(self, line: int) -> Ints:
        return self.model.index.tokens[self.starts[line] + 1 : self.starts[line + 1]]

    def text(self, line: int) -> str:
        return "".join(map(self.model.token, self.tokens(line).tolist())).strip()

    def at(self, positions: Longs) -> Longs:
        """Return the line that each position is in."""
        return self.starts.searchsorted(positions, "right") - 1

    def of(self, speaker: int | None, fewest: int = 0, most: int = 2**31 - 1) -> Longs:
        """Return a voice's lines of between `fewest` and `most` words."""
        fits = (self.words >= fewest) & (self.words <= most)
        return np.flatnonzero(fits if speaker is None else fits & (self.speakers == speaker))

    def with_words(self, text: str) -> Longs:
        """Return the lines that have all of a text's words, in any order and case."""
        tokens = tokenize(text)
        found = np.ones(len(self.words), bool)
        for word in set(word_numbers(self.model, [token for token in tokens if traits(token) & WORD] or tokens)):
            found &= np.bincount(self.at(self._uses(word)), minlength=len(found)) > 0
        return np.flatnonzero(found)

    def with_phrase(self, text: str) -> Longs:
        """Return the lines that have a text's tokens in a row, in any case."""
        words, first_row = word_numbers(self.model, tokenize(text)), self.model.index.first_row
        rarest = min(range(len(words)), key=lambda at: first_row[words[at] + 1] - first_row[words[at]])
        positions = self._uses(words[rarest] if UNKNOWN not in words else UNKNOWN) - rarest
        for offset, word in enumerate(words):
            positions = positions[words_at(self.model, positions + offset) == word]
        return np.unique(self.at(positions))

    def with_words_in_a_row(self, text: str) -> Longs:
        """Return the lines that have a text's words in a row, whatever marks stand between them."""
        index, words = self.model.index, word_numbers(self.model, [one for one in tokenize(text) if traits(one) & WORD])
        positions = self._uses(words[0] if words else UNKNOWN)
        for word in words[1:]:
            moving = np.ones(len(positions), bool)
            while moving.any():
                positions = positions + moving
                tokens = index.tokens[positions]
                moving = (index.traits[tokens] & WORD == 0) & (tokens != BOUNDARY)
            positions = positions[words_at(self.model, positions) == word]
        return np.unique(self.at(positions))

    def equal_to(self, text: str) -> list[int]:
        """Return the lines that are this text, in any case."""
        lines = self.with_phrase(text)
        return list(lines[self.starts[lines + 1] - self.starts[lines] - 1 == len(tokenize(text))].tolist())

    def _uses(self, word: int) -> Longs:
        return np.zeros(0, np.int64) if word == UNKNOWN else uses(self.model, word, self.model.size)


def shuffled(lines: Sequence[int] | Longs, random: Random) -> Iterator[int]:
    """Yield each line once, from a random start with a random stride, which takes no time however many there are."""
    if count := len(lines):
        start, stride = random.randrange(count), random.randrange(count)
        while gcd(stride, count) != 1:
            stride += 1
        yield from (int(lines[(start + step * stride) % count]) for step in range(count))
