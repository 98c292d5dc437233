"""What a space does not let Bray say: the phrases that its admins block, and slurs."""

import re
import unicodedata
from functools import lru_cache

import regex
from msgspec import Struct

from core.text.names import name_key
from core.text.slurs import MASK, has_slur, mask_slurs
from core.text.tokens import UNSPACED

_BETWEEN = r"[^\p{L}\p{N}\n]{0,8}+"
_SPACED_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"


class Censor(Struct, frozen=True, array_like=True):
    slurs: bool = False  # whether they are allowed
    blocked: tuple[str, ...] = ()

    def objects(self, text: str) -> bool:
        if not self.slurs and has_slur(text):
            return True
        return bool(self.blocked and _pattern(self.blocked).search(_usual(text)))

    def masked(self, text: str) -> str:
        text = text if self.slurs else mask_slurs(text)
        while self.blocked and (pattern := _pattern(self.blocked)).search(_usual(text)):
            text = pattern.sub(MASK, _usual(text))  # again, if a phrase's halves stood on either side of another
        return text


def _usual(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text)


@lru_cache(1024)
def _pattern(phrases: tuple[str, ...]) -> regex.Pattern[str]:
    """Whole words in any case, whatever marks or spaces stand among their letters."""
    return regex.compile("|".join(map(_phrase, phrases)), regex.V1 | regex.IGNORECASE)


def _phrase(phrase: str) -> str:
    key = name_key(phrase)
    if not any(map(str.isalnum, key)):  # an emoji
        return re.escape(key)
    before = rf"(?<!{_SPACED_LETTER})" if regex.match(_SPACED_LETTER, key[0], regex.V1) else ""
    after = rf"(?!{_SPACED_LETTER})" if regex.match(_SPACED_LETTER, key[-1], regex.V1) else ""
    return (
        before + "".join(_BETWEEN * (n > 0 and char.isalnum()) + re.escape(char) for n, char in enumerate(key)) + after
    )
