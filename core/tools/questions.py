"""Finds the lines and choices that make a round of `!game` fair."""

import re
import zlib
from collections.abc import Sequence
from random import Random

import numpy as np

from core.corpora.catalog import Corpus
from core.index.jit import Ints, Longs
from core.index.tokenized import word_count
from core.text.names import JOINING_WORDS
from core.text.tokens import LOWER, OPEN, QUOTE, STOP, WORD, tokenize, traits_of
from core.tools.real_lines import RealLines

MOST_CHOICES = 4
_LENGTHS = ((6, 30), (4, 45))  # words in a line; the second, where the first leaves too few lines
_ENOUGH_LINES = 40
_LARGEST_CAST = 16
_CROWD = re.compile(r"(?i)^(?:all|both|everyone|everybody|others|crowd)$|[&/]| and ")
_ENDING = re.compile(r"\W*$")


class Cast:
    """The speakers whom players could know, and the lines of theirs that can be asked about."""

    def __init__(self, lines: RealLines, corpus: Corpus) -> None:
        named = [number for number, speaker in enumerate(corpus.speakers) if not _CROWD.search(speaker.name)]
        main = [number for number in named if number < len(corpus.prominent)][:_LARGEST_CAST]
        self.lines = playable(lines, main if len(main) > 1 else named[:MOST_CHOICES])
        speakers, counts = np.unique(lines.speakers[self.lines], return_counts=True)
        self.line_counts = dict(zip(speakers.tolist(), counts.tolist(), strict=True))
        self.nbytes = self.lines.nbytes

    def rivals(self, speaker: int, random: Random) -> list[int]:
        """Return the other speakers in a random order.

        One with more lines tends to come earlier, as they are more often the answer. Otherwise the best-known name
        among the choices would nearly always be right.
        """
        others = {other: count for other, count in self.line_counts.items() if other != speaker}
        return sorted(others, key=lambda other: random.expovariate(others[other]))


def playable(lines: RealLines, speakers: Sequence[int] | None) -> Longs:
    """Return the lines of these speakers, or of anybody, that are neither too short to judge nor too long to read."""
    for fewest, most in _LENGTHS:
        found = lines.of(None, fewest, most)
        found = found if speakers is None else found[np.isin(lines.speakers[found], speakers)]
        if len(found) >= _ENOUGH_LINES:
            break
    return found


def mentions(text: str, names: Sequence[str]) -> bool:
    """Whether a word of the text begins with any part of one of these names, as "Donkey's" does."""
    parts = {part for name in names for part in re.findall(r"\w+", name.casefold())} - JOINING_WORDS
    patterns = (part if len(part) > 2 or not part.isascii() else rf"{part}\b" for part in parts)
    return bool(parts and re.search(rf"(?<![a-z])(?:{'|'.join(patterns)})", text.casefold()))


def outline(text: str) -> Ints:
    """Describe what can be seen of a line without reading it, as numbers to compare with `unlikeness`."""
    kinds = list(traits_of(tokens := tokenize(text)))
    ending = _ENDING.search(text)
    return np.array(
        [
            zlib.crc32(ending[0].encode() if ending else b"") >> 2,
            kinds[0] & (WORD | LOWER),
            word_count(text),
            sum(bool(kind & STOP) for kind in kinds),
            tokens.count(","),
            sum(not kind & (WORD | STOP) for kind in kinds),
            sum(bool(kind & (OPEN | QUOTE)) for kind in kinds),
            len(text) // 10,
        ],
        np.int32,
    )


def unlikeness(outlines: Ints, one: Ints) -> Longs:
    """Return how easily each of some lines could be told from another by its outline alone."""
    apart = np.abs(outlines - one)
    return np.asarray(20 * (apart[:, :2] > 0).sum(1) + apart[:, 2:] @ (2, 3, 2, 2, 3, 1), np.int64)
