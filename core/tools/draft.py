"""A text that `!spin` is rewording: which words must stay, and how changes are applied."""

import re

import regex

from core.index.suffix_index import SuffixIndex
from core.text.tokens import UNSPACED, words_of
from core.tools.passage import Passage
from core.tools.senses import is_fixed

# Code, and anything without spaces that is an address, a path, a mention or a tag.
_LITERAL = regex.compile(
    rf"```.*?```|`[^`\n]*+`|(?<![!-~])(?=[!-~]*?(?:[@/\\_#=]|[a-z]\.[a-z]{{2}}))[^\s{UNSPACED}]++", regex.DOTALL
)
_ENGLISH = frozenset(("the", "and", "of", "is", "it", "you", "this", "that", "with", "have", "what", "i"))
_VOWEL_SOUND = re.compile(
    r"(?i)(?!eu|ewe|on(?:e|ce)\b|u(?:ni(?![mn]|de)|nan|[bfkrstv][aeiou]))[aeioué]|h(?:our|on[eo]|eir)"
)


class Draft:
    def __init__(self, passage: Passage, english_corpus: bool) -> None:
        self.passage, tokens = passage, passage.tokens
        self.folded = [word.strip() for word in words_of(tokens)]
        self.places = [at for at in range(len(tokens)) if passage.is_word(at)]
        self.changes: dict[int, tuple[int, str]] = {}  # first token -> (token after the last, new text)
        self._current = tokens.copy()
        self.english = english_corpus or sum(word in _ENGLISH for word in self.folded) > 0.08 * len(self.places)
        self._literal = bytearray(len(passage.text) + 1)
        for found in _LITERAL.finditer(passage.text):
            self._literal[found.start() : found.end()] = b"\1" * len(found[0])
        self._names = {self.folded[at] for at in self.places if at not in passage.openings and self._capitalised(at)}

    def must_stay(self, at: int) -> bool:
        """Whether the token must not change: it is a negation, a number or its unit, or part of code or an address."""
        is_unit = self.passage.tokens[at - 1][-1:].isdigit()
        return is_unit or is_fixed(self.folded[at]) or bool(self._literal[self.passage.starts[at]])

    def is_name(self, at: int) -> bool:
        """Whether the token is a name, judging by this text alone.

        A sentence's first word counts if it is also capitalised mid-sentence, or if a capitalised word follows it.
        """
        if not self._capitalised(at):
            return False
        token = self.passage.tokens[at]
        leads = self.passage.is_word(at + 1) and at + 1 not in self.passage.openings and self._capitalised(at + 1)
        return (
            self.folded[at] in self._names
            or (leads and self.folded[at] not in _ENGLISH)
            or token[1:] != token[1:].lower()
        )

    def change(self, start: int, end: int, new: str) -> None:
        old = self.passage.tokens[start]
        if old.isupper() and self._in_capitals(start):
            new = new.upper()
        elif old[0].isupper() and start in self.passage.openings:
            new = new[0].upper() + new[1:]
        elif old.islower() and new.istitle():  # many lists give every entry a capital
            new = new.lower()
        self.changes[start] = (end, new)
        self._current[start:end] = [new] + [""] * (end - start - 1)

    def reading(self, start: int, end: int) -> str:
        """Return these tokens with the changes so far, joined by spaces."""
        return " ".join(self._current[max(0, start) : end])

    def written(self, diff: bool = False) -> str:
        """Return the text with all changes applied. With `diff`, each change is marked as [old → new]."""
        passage, pieces, done = self.passage, [], 0
        for start, (end, new) in sorted((self.changes | self._articles()).items()):
            begins, ends = passage.starts[start], passage.end(end - 1)
            old = passage.text[begins:ends]
            if new != old:
                pieces += [passage.text[done:begins], f"[{old} → {new}]" if diff else new]
                done = ends
        return "".join(pieces) + passage.text[done:]

    def _articles(self) -> dict[int, tuple[int, str]]:
        """Return the changes that make "a" or "an" agree with each new word."""
        articles = {}
        for start, (_, new) in self.changes.items() if self.english else ():
            at = start - 1 - (self.passage.tokens[start - 1] in tuple("\"'“‘(*"))
            old = self.passage.tokens[at]
            if self.folded[at] in ("a", "an") and at not in self.changes and not (old == "A" and self._is_letter(at)):
                needed = ("N" if new.isupper() and old.isupper() else "n") if _VOWEL_SOUND.match(new) else ""
                articles[at] = (at + 1, old[0] + needed)
        return articles

    def _is_letter(self, at: int) -> bool:  # as in "plan A"
        return at not in self.passage.openings and not self._in_capitals(at)

    def _capitalised(self, at: int) -> bool:
        token = self.passage.tokens[at]
        return token != token.lower() and token != "I" and not (token.isupper() and self._in_capitals(at))

    def _in_capitals(self, at: int) -> bool:
        """Whether the token is in a run of capitals, where a word in capitals is not an acronym."""
        around = self.passage.tokens[max(0, at - 2) : at + 3]
        return "".join(around).isupper() and sum(map(str.isupper, around)) > 1


def is_english(model: SuffixIndex) -> bool:
    return sum(model.frequency(f" {word}") for word in _ENGLISH) > 0.05 * model.size
