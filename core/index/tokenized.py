"""Text as the compiled checks take it: a member's prompt, and a line from any engine."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from core.index.numbering import UNKNOWN
from core.index.rows import Arrays
from core.index.suffix_index import SuffixIndex
from core.text.tokens import APART, WORD, tokenize, traits, traits_of, words_of


class Prompt:
    """A member's words, with their numbers in the index."""

    def __init__(self, index: SuffixIndex, text: str) -> None:
        self.tokens = _tokens(text)
        numbers = [index.look_up(token) for token in self.tokens]
        self.numbers = np.array(numbers, np.int32)
        self.words = word_count(text)
        pairs = zip(self.tokens, numbers, strict=True)
        self.unknown = [token.strip() for token, number in pairs if number == UNKNOWN and traits(token) & WORD]


class TokenizedLine:
    """A line whose tokens are numbered from 0, with tables for them in the shape of an index's.

    Words have the index's numbers. One that the index lacks gets a negative number of its own, so it counts towards
    the line's length, ends a copied run, and equals only itself.
    """

    def __init__(self, index: SuffixIndex, text: str) -> None:
        tokens, unknown = _tokens(text), dict[str, int]()
        self._folded, kinds = words_of(tokens), list(traits_of(tokens))
        found = (index.find_word(word) if kind & WORD else 0 for word, kind in zip(self._folded, kinds, strict=True))
        words = [
            index.index.word_of[token] if token != UNKNOWN else unknown.setdefault(word, ~len(unknown))
            for word, token in zip(self._folded, found, strict=True)
        ]
        spellings = [token.encode() for token in tokens]
        self.numbers = np.arange(len(tokens), dtype=np.int32)
        self.arrays: Arrays = (
            self.numbers,
            *index.plain_index[1:3],
            np.array(words, np.int32),
            np.array(kinds, np.uint8),
            np.frombuffer(bytearray().join(spellings), np.uint8),
            np.array([0, *accumulate(map(len, spellings))], np.int32),
        )

    def spans_of(self, prompt: str, *, anywhere: bool) -> Iterator[tuple[int, int]]:
        """Where the prompt stands among the tokens: at the start, or else `anywhere`. (0, 0) if it is not there."""
        sought, tokens = ([word.strip() for word in words] for words in (words_of(_tokens(prompt)), self._folded))
        starts = range(len(tokens) if anywhere and sought else 1)
        spans = [(at, at + len(sought)) for at in starts if tokens[at : at + len(sought)] == sought]
        return iter(spans or [(0, 0)])


def word_count(text: str) -> int:
    """As a reader counts words, in any script."""
    return sum(kind & APART > 0 for kind in traits_of(_tokens(text)))


def _tokens(text: str) -> list[str]:
    return tokenize(" ".join(text.split()))
