"""A corpus's suffix index, which is also its Markov model. It is stored as plain arrays, and loads without parsing."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
import safetensors.numpy

from core.index.jit import Ints
from core.index.numbering import BOUNDARY, UNKNOWN, number
from core.index.redaction import redact
from core.index.rows import DEPTH, Arrays, Index, offsets, regroup, sort_rows
from core.text.stems import COMMON_WORDS, language_of, stems
from core.text.tokens import APART, STOP, traits, traits_of, words_of

NOBODY = -1  # the speaker of a line that has none
_SHORTEST_STEM = 3
_MOST_RELATIVES = 2000  # tokens to stem for one word


class SuffixIndex:
    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self.arrays = arrays
        self.index = Index(*(arrays[name] for name in Index._fields))
        self.size = len(self.index.tokens) - DEPTH
        self.counts = np.zeros(len(self.index.first_row), np.int32)  # scratch space for drawing
        self.plain_index: Arrays = self.index[:]
        self._found: dict[str, int] = {}  # the words that have been looked up, since a search takes 50 µs
        # Memoryviews are quicker than arrays to index from Python.
        self._spelling, self._spelling_at = self.index.spelling.data, self.index.spelling_at.data

    @classmethod
    def build(cls, lines: Sequence[str], messages: Ints | None = None) -> Self:
        """Index some lines. If real people wrote any, give `messages`, so that their private words are left out."""
        numbers, distinct = number(lines)
        if messages is not None:
            numbers, distinct = redact(numbers, distinct, messages)
        # Tokens are renumbered in the order of their words, so that a binary search finds one.
        words = words_of(distinct)
        order = np.array(sorted(range(len(words)), key=words.__getitem__))
        sorted_words, all_traits = np.array(words, object)[order], np.fromiter(traits_of(distinct), np.uint8)
        renumbered = np.empty(len(order), np.int32)
        renumbered[order] = np.arange(len(order))
        tokens = renumbered.take(numbers)
        word_numbers = offsets(sorted_words[1:] != sorted_words[:-1])
        rows, first_row = sort_rows(word_numbers.take(tokens), int(word_numbers[-1]) + 1)
        spelling = np.frombuffer("\n".join([*np.array(distinct, object)[order], ""]).encode(), np.uint8)
        ends = np.flatnonzero(spelling == ord("\n"))
        index = Index(
            tokens=_ring(tokens),
            rows=rows,
            first_row=first_row,
            word_of=word_numbers,
            traits=all_traits[order],
            spelling=np.delete(spelling, ends),
            spelling_at=offsets(np.diff(ends, prepend=-1) - 1),
        )
        return cls(index._asdict())

    def with_speakers(self, speakers: Ints, count: int) -> Self:
        """Add the rows again, speaker by speaker. `speakers` numbers the speaker of each line from 0."""
        lengths = np.diff(np.flatnonzero(self.index.tokens[: self.size] == BOUNDARY), append=self.size)
        group_of = np.repeat(speakers - np.int32(NOBODY), lengths)
        starts = offsets(np.bincount(group_of, minlength=1 + count)) + np.int32(self.size)
        rows = np.resize(self.index.rows, 2 * self.size)
        regroup(self.index.rows, 0, group_of, starts.copy(), rows)
        return type(self)({**self.arrays, "rows": rows, "speaker_rows": starts[1:]})

    def only(self, lines: np.ndarray) -> Self:
        """An index of only the lines that are True in `lines`, with the same numbers for words and speakers."""
        tokens = self.index.tokens[: self.size]
        kept = lines[np.cumsum(tokens == BOUNDARY) - 1]
        speakers, tokens = self.speaker_at()[kept & (tokens == BOUNDARY)], tokens[kept]
        rows, first_row = sort_rows(self.index.word_of[tokens], len(self.index.first_row) - 1)
        part = type(self)(self.index._replace(tokens=_ring(tokens), rows=rows, first_row=first_row)._asdict())
        return part.with_speakers(speakers, self.speaker_count) if self.speaker_count else part

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(safetensors.numpy.load(data))

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(self.arrays)

    @cached_property
    def nbytes(self) -> int:
        return self.counts.nbytes + sum(array.nbytes for array in self.arrays.values())

    def rows_of(self, speaker: int | None) -> tuple[int, int]:
        """The rows of one speaker, or of the whole corpus."""
        if speaker is None:
            return 0, self.size
        low, high = self.arrays["speaker_rows"][speaker : speaker + 2].tolist()
        return low, high

    @property
    def speaker_count(self) -> int:
        return len(self.arrays.get("speaker_rows", [0])) - 1

    def speaker_at(self) -> Ints:
        """The speaker of each position, or NOBODY."""
        speakers = np.full(self.size, NOBODY, np.int32)
        for speaker in range(self.speaker_count):
            speakers[self.index.rows[slice(*self.rows_of(speaker))]] = speaker
        return speakers

    def words(self) -> list[str]:
        """The spelling of each word, by its number."""
        firsts = np.flatnonzero(np.diff(self.index.word_of, prepend=-1))
        return words_of([self.token(number) for number in firsts.tolist()])

    def word_counts(self) -> Ints:
        return np.diff(self.index.first_row)

    def token(self, number: int) -> str:
        return str(self._spelling[self._spelling_at[number] : self._spelling_at[number + 1]], "utf-8")

    def look_up(self, token: str) -> int:
        """The number of a token of the same word, or UNKNOWN. An unknown full stop ends a line."""
        found = self.find_word(words_of([token])[0])
        return BOUNDARY if found == UNKNOWN and traits(token) & STOP else found

    def find_word(self, word: str) -> int:
        """The number of the first token of a word, which is folded as `words_of` does, or UNKNOWN."""
        if (found := self._found.get(word)) is None:
            count = len(self.index.word_of)
            found = bisect_left(range(count), word, key=self._word)
            if found == count or self._word(found) != word:
                return UNKNOWN
            self._found[word] = found
        return found

    def inflections(self, token: str) -> list[int]:
        """The numbers of the first tokens of the words that have this token's stem, commonest first."""
        if not self.language:
            return []
        word, index = words_of([token])[0], self.index
        (stem,) = stems([word], self.language)
        # A stem may end in a letter that some of its words lack, as "poni" does for "pony".
        prefix, tokens = word[: max(_SHORTEST_STEM, len(stem) - 1)], range(len(index.word_of))
        start = bisect_left(tokens, prefix, key=self._word)
        end = (
            bisect_left(tokens, prefix + "\U0010ffff", start, key=self._word) if len(word) >= _SHORTEST_STEM else start
        )
        firsts = {self._word(number): number for number in reversed(range(start, min(end, start + _MOST_RELATIVES)))}
        found = [
            number for number, other in zip(firsts.values(), stems(firsts, self.language), strict=True) if other == stem
        ]
        return sorted(found, key=lambda number: -self._uses(number))

    @cached_property
    def language(self) -> str | None:
        """Snowball's name for the corpus's language, or None if it has no stemmer."""
        uses = {word: self._uses(found) for word in COMMON_WORDS if (found := self.find_word(word)) != UNKNOWN}
        return language_of(uses, self.size)

    def _uses(self, token: int) -> int:
        word = self.index.word_of[token]
        return int(self.index.first_row[word + 1] - self.index.first_row[word])

    def _word(self, token: int) -> str:
        return words_of([self.token(token)])[0]

    def line_texts(self) -> list[str]:
        spelled = [self.token(number) or "\n" for number in range(len(self.index.word_of))]
        return [row.strip() for row in "".join(map(spelled.__getitem__, self.index.tokens[1 : self.size])).split("\n")]

    def line_speakers(self) -> Ints:
        """The speaker of each line, or NOBODY."""
        return np.asarray(self.speaker_at()[self.index.tokens[: self.size] == BOUNDARY])

    def frequency(self, token: str) -> int:
        found = self.look_up(token)
        return 0 if found in (UNKNOWN, BOUNDARY) else self._uses(found)

    def is_used_by(self, speaker: int | None, token: int) -> bool:
        """Whether the speaker ever uses the word of this token number."""
        index, (low, high) = self.index, self.rows_of(speaker)
        word = index.word_of[token]
        row = bisect_left(index.rows, word, low, high, key=lambda position: index.word_of[index.tokens[position]])
        return bool(row < high and index.word_of[index.tokens[index.rows[row]]] == word)

    def words_a_line(self) -> Ints:
        """The number of words in each line, as a reader would count them in any script."""
        tokens = self.index.tokens[: self.size]
        apart = (self.index.traits & APART > 0)[tokens]
        return np.add.reduceat(apart, np.flatnonzero(tokens == BOUNDARY), dtype=np.int32)


def _ring(tokens: Ints) -> Ints:
    return np.concatenate((tokens, np.resize(tokens[:DEPTH], DEPTH)))
