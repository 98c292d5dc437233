"""Finds the lines and choices that make a round of `!game` fair."""

import re
import zlib
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from core.corpora.catalog import Corpus
from core.index.jit import Ints, Longs
from core.index.rows import offsets
from core.text.names import JOINING_WORDS
from core.text.tokens import APART, LOWER, OPEN, QUOTE, STOP, WORD, tokenize, traits_of
from core.tools.real_lines import RealLines

MOST_CHOICES = 4
LENGTHS = ((6, 30), (4, 45))  # words in a line; the second, where the first leaves too few lines
_ENOUGH_LINES = 40
_LARGEST_CAST = 16
_CROWD = re.compile(r"(?i)^(?:all|both|everyone|everybody|others|crowd)$|[&/]| and ")
_COMPARED = 4000  # real lines, with each made-up one
_WEIGHTS = (2, 3, 2, 2, 2, 1, 2, 2, 3, 1)  # of a difference in each count of an outline


class Cast:
    """The speakers whom players could know, and the lines of theirs that can be asked about."""

    def __init__(self, lines: RealLines, corpus: Corpus) -> None:
        named = [number for number, speaker in enumerate(corpus.speakers) if not _CROWD.search(speaker.name)]
        main = [number for number in named if number < len(corpus.prominent)][:_LARGEST_CAST]
        found = playable(lines, main if len(main) > 1 else named[:MOST_CHOICES])
        speakers = lines.speakers[found]
        self.lines = {speaker: found[speakers == speaker] for speaker in np.unique(speakers).tolist()}
        self.nbytes = found.nbytes

    def shuffled(self, random: Random) -> list[int]:
        """Return the speakers in a random order, for the answer and the wrong choices alike.

        One with more lines tends to come earlier, but not in proportion, or it would pay always to pick the lead.
        """
        return sorted(self.lines, key=lambda speaker: random.expovariate(len(self.lines[speaker]) ** 0.5))


def playable(lines: RealLines, speakers: Sequence[int] | None) -> Longs:
    """Return the lines of these speakers, or of anybody, that are neither too short to judge nor too long to read."""
    for fewest, most in LENGTHS:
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


class Outlines:
    """What can be seen of some lines without reading them: their length, marks, beginning and ending."""

    def __init__(self, lines: RealLines, speaker: int | None) -> None:
        self.lines, model = playable(lines, None if speaker is None else [speaker]), lines.model
        starts, sizes = lines.starts[self.lines] + 1, np.diff(lines.starts)[self.lines] - 1
        firsts = offsets(sizes)
        tokens = model.index.tokens[np.repeat(starts - firsts[:-1], sizes) + np.arange(firsts[-1])]
        distinct, places = np.unique(tokens, return_inverse=True)
        self._outlines = _outlines(list(map(model.token, distinct.tolist())), places, firsts)
        self.nbytes = self.lines.nbytes + self._outlines.nbytes

    def most_like(self, text: str, random: Random) -> Iterator[tuple[int, int]]:
        """Yield lines with how easily each could be told from a text by its outline, the most alike first."""
        tokens = tokenize(text)
        own = _outlines(tokens, np.arange(len(tokens)), np.array([0, len(tokens)], np.int32))
        sample = (random.randrange(len(self.lines)) + np.arange(min(len(self.lines), _COMPARED))) % len(self.lines)
        apart = np.abs(self._outlines[sample] - own)
        unlikeness = 20 * (apart[:, :2] > 0).sum(1) + apart[:, 2:] @ _WEIGHTS
        return ((int(unlikeness[at]), int(self.lines[sample[at]])) for at in np.argsort(unlikeness, kind="stable"))


def _outlines(spellings: list[str], tokens: Longs, firsts: Ints) -> Ints:
    """Return a row for each line of `tokens`, which are places in `spellings`. A line begins at each of `firsts`."""
    kinds = np.fromiter(traits_of(spellings), np.int32, len(spellings))
    marks = [0 if kind & WORD else zlib.crc32(one.encode()) >> 2 for one, kind in zip(spellings, kinds, strict=True)]
    counted = (
        kinds & APART > 0,  # words
        kinds & STOP > 0,
        *(np.array([bool(re.search(mark, one)) for one in spellings]) for mark in (",", "!", r"\?", "['’]", r"\.\.|…")),
        kinds & (WORD | STOP) == 0,
        kinds & (OPEN | QUOTE) > 0,
        np.array([len(one) for one in spellings]),
    )
    ending, beginning = np.array(marks)[tokens[firsts[1:] - 1]], kinds[tokens[firsts[:-1]]] & (WORD | LOWER)
    sums = [np.add.reduceat(one.astype(np.int32)[tokens], firsts[:-1]) for one in counted]
    return np.column_stack((ending, beginning, *sums[:-1], sums[-1] // 6)).astype(np.int32)
