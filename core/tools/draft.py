"""A text that is being reworded: which words must stay, and how a change is written into it."""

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
        self.changes: dict[int, tuple[int, str]] = {}  # from the first token: the token after the last, and new text
        self._now = tokens.copy()
        self._english = english_corpus or sum(word in _ENGLISH for word in self.folded) > 0.08 * len(self.places)
        self._literal = bytearray(len(passage.text) + 1)
        for found in _LITERAL.finditer(passage.text):
            self._literal[found.start() : found.end()] = b"\1" * len(found[0])
        self._names = {self.folded[at] for at in self.places if at not in passage.openings and self._capitalised(at)}

    def must_stay(self, at: int) -> bool:
        """A negation, a number or its unit, or part of an address."""
        is_unit = self.passage.tokens[at - 1][-1:].isdigit()
        return is_unit or is_fixed(self.folded[at]) or bool(self._literal[self.passage.starts[at]])

    def is_name(self, at: int) -> bool:
        """As far as this text shows. A sentence's first word is one if it has a capital elsewhere, or leads a name."""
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
        if old.isupper() and self._shouted(start):
            new = new.upper()
        elif old[0].isupper() and start in self.passage.openings:
            new = new[0].upper() + new[1:]
        elif old.islower() and new.istitle():  # many lists give every entry a capital
            new = new.lower()
        self.changes[start] = (end, new)
        self._now[start:end] = [new] + [""] * (end - start - 1)

    def reading(self, start: int, end: int) -> str:
        """These tokens as they now stand, with spaces between."""
        return " ".join(self._now[max(0, start) : end])

    def written(self, diff: bool = False) -> str:
        """With `diff`, each change is marked as [old → new]."""
        passage, pieces, done = self.passage, [], 0
        for start, (end, new) in sorted((self.changes | self._articles()).items()):
            begins, ends = passage.starts[start], passage.end(end - 1)
            old = passage.text[begins:ends]
            if new != old:
                pieces += [passage.text[done:begins], f"[{old} → {new}]" if diff else new]
                done = ends
        return "".join(pieces) + passage.text[done:]

    def _articles(self) -> dict[int, tuple[int, str]]:
        """The "a" or "an" that each new word needs."""
        articles = {}
        for start, (_, new) in self.changes.items() if self._english else ():
            at = start - 1 - (self.passage.tokens[start - 1] in tuple("\"'“‘(*"))
            old = self.passage.tokens[at]
            if self.folded[at] in ("a", "an") and at not in self.changes and not (old == "A" and self._is_letter(at)):
                needed = ("N" if new.isupper() and old.isupper() else "n") if _VOWEL_SOUND.match(new) else ""
                articles[at] = (at + 1, old[0] + needed)
        return articles

    def _is_letter(self, at: int) -> bool:  # plan A
        return at not in self.passage.openings and not self._shouted(at)

    def _capitalised(self, at: int) -> bool:
        token = self.passage.tokens[at]
        return token != token.lower() and token != "I" and not (token.isupper() and self._shouted(at))

    def _shouted(self, at: int) -> bool:
        """Among other capitals, a word in capitals is no acronym."""
        around = self.passage.tokens[max(0, at - 2) : at + 3]
        return "".join(around).isupper() and sum(map(str.isupper, around)) > 1


def is_english(model: SuffixIndex) -> bool:
    return sum(model.frequency(f" {word}") for word in _ENGLISH) > 0.05 * model.size
