"""Detects and masks what a space does not let Bray say: blocked phrases, slurs, and harmful content."""

import re
import unicodedata
from functools import lru_cache

import regex
from msgspec import Struct

from core.text.content import Level, objectionable
from core.text.names import name_key
from core.text.slurs import MASK, has_slur, mask_slurs
from core.text.stems import inflections_in
from core.text.tokens import UNSPACED

_BETWEEN_WORDS, _BETWEEN_LETTERS = r"[^\p{L}\p{N}\n]{0,8}+", r"[^\p{L}\p{N}\p{M}\s]{0,3}+"
_SPACED_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"


class Censor(Struct, frozen=True, array_like=True):
    slurs: bool = False  # whether slurs are allowed
    blocked: tuple[str, ...] = ()
    content: Level = "normal"

    def objects(self, text: str, after: str = "") -> bool:
        """Whether the text contains anything that may not be said, alone or as an answer to the message `after`."""
        if (not self.slurs and has_slur(text)) or any(objectionable(_normalised(text), self.content, after)):
            return True
        return self._blocks_in(_normalised(text)) is not None

    def masked(self, text: str) -> str:
        while spans := sorted(objectionable(normal := _normalised(text), self.content)):
            text = _with_masks(normal, spans)  # loop, since a mask is shorter, and brings other words closer together
        text = text if self.slurs else mask_slurs(text)
        while pattern := self._blocks_in(_normalised(text)):
            text = pattern.sub(MASK, _normalised(text))  # loop, since masking one phrase may join the halves of another
        return text

    def _blocks_in(self, text: str) -> regex.Pattern[str] | None:
        """Return a pattern that finds a blocked phrase in the text, as it was typed or inflected, if there is one."""
        if not self.blocked:
            return None
        if (typed := _pattern(self.blocked)).search(text):
            return typed
        inflected = tuple(dict.fromkeys(inflections_in(text, self.blocked)))
        return pattern if inflected and (pattern := _pattern(inflected)).search(text) else None


def _with_masks(text: str, spans: list[tuple[int, int]]) -> str:
    """Replace sorted spans, which may overlap."""
    parts, done = [], 0
    for start, end in spans:
        parts += [text[done:start], MASK] if start >= done else []
        done = max(done, end)
    return "".join([*parts, text[done:]])


def _normalised(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text)


@lru_cache(1024)
def _pattern(phrases: tuple[str, ...]) -> regex.Pattern[str]:
    """Compile a pattern for the phrases as whole words in any case, allowing punctuation between their letters."""
    return regex.compile("|".join(map(_phrase, phrases)), regex.V1 | regex.IGNORECASE)


def _phrase(phrase: str) -> str:
    key = name_key(phrase)
    if not any(map(str.isalnum, key)):  # an emoji
        return re.escape(key)
    before = rf"(?<!{_SPACED_LETTER})" if regex.match(_SPACED_LETTER, key[0], regex.V1) else ""
    after = rf"(?!{_SPACED_LETTER})" if regex.match(_SPACED_LETTER, key[-1], regex.V1) else ""
    # "ss" stays in one piece, so that it also matches "ß".
    words = (regex.findall(r"ss|.", name_key(word)) for word in regex.findall(r"[\p{L}\p{N}\p{M}]+", phrase))
    return before + _BETWEEN_WORDS.join(_BETWEEN_LETTERS.join(map(re.escape, word)) for word in words) + after
