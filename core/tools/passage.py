"""Converts a member's text to word numbers, keeping each token's offset in the text."""

import re
from functools import cache

import numpy as np

from core.index.numbering import BOUNDARY
from core.index.smoothing import Ids
from core.text.sentences import is_finished, split_sentences
from core.text.tokens import WORD, tokenize, traits
from core.tools.grammar import Grammar

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")


class Passage:
    """A tokenized text. `tokens`, `starts` and `words` are parallel, and a line boundary is an empty token."""

    def __init__(self, text: str, grammar: Grammar) -> None:
        self.text, self.tokens, self.starts = text, [""], [0]
        self.openings: set[int] = set()  # the first word of each sentence
        self.number, words, at = cache(grammar.number), [BOUNDARY], 0
        paragraphs = [" ".join(paragraph.split()) for paragraph in _PARAGRAPH_BREAK.split(text) if paragraph.strip()]
        for count, paragraph in enumerate(paragraphs, 1):
            sentences = list(split_sentences(paragraph))
            for place, sentence in enumerate(sentences, 1):
                tokens = tokenize(sentence)
                self.openings.add(len(words) + next((n for n, one in enumerate(tokens) if traits(one) & WORD), 0))
                for token in tokens:
                    at = text.index(bare := token.strip(), at)
                    self._add(bare, at)
                    words.append(self.number(token))
                    at += len(bare)
                ends_paragraph, is_last = place == len(sentences), place == len(sentences) and count == len(paragraphs)
                ends = is_finished(sentence) if is_last else ends_paragraph or grammar.by_sentence
                if ends and words[-1] != BOUNDARY:
                    self._add("", at)
                    words.append(BOUNDARY)
        self.words = np.array(words, np.int64)

    def _add(self, token: str, start: int) -> None:
        self.tokens.append(token)
        self.starts.append(start)

    def end(self, at: int) -> int:
        return self.starts[at] + len(self.tokens[at])

    def is_word(self, at: int) -> bool:
        return 0 <= at < len(self.tokens) and traits(self.tokens[at]) & WORD > 0

    def unknown(self) -> list[str]:
        """Return the distinct words that the corpus lacks. Numbers are not reported."""
        tokens = (self.tokens[at] for at in np.flatnonzero(self.words < 0).tolist())
        return list(dict.fromkeys(token for token in tokens if token[0].isalpha()))

    def before(self, places: Ids, count: int) -> Ids:
        """Return the `count` words before each place, (places, count)."""
        return np.asarray(self.words.take(places[:, None] + np.arange(-count, 0), mode="clip"))

    def following(self, places: Ids, count: int) -> tuple[Ids, np.ndarray]:
        """Return the words from each place on, (places, count), and a mask of those in its line, boundary included."""
        at = places[:, None] + np.arange(count)
        words = self.words.take(at, mode="clip")
        ends = words == BOUNDARY
        return words, (at < len(self.words)) & (np.cumsum(ends, axis=1) - ends == 0)
