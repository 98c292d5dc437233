"""The tokenizer. A token keeps its case and the space before it, so joining tokens restores the text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import itemgetter

import regex

from core.text.sentences import ABBREVIATIONS

# These scripts put no spaces between words, so each character counts as a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_RUN = rf"[\w--[{UNSPACED}\p{{M}}\u200c\u200d]][\w--[{UNSPACED}]]*+"
_TOKEN = regex.compile(
    rf"""[ ]?(?:
        [A-Za-z]++(?=[ ,;!?]|\.\ (?<=[a-z]{{4}}..)) | [,.;:!?](?=\ )   # the usual cases first, for speed
      | (?:{"|".join(ABBREVIATIONS)})\.(?!\.)
      | (?:[A-Za-z]\.){{2,8}}(?!\.)                 # U.S.A.
      | \d++(?:[.,:]\d++)++                         # 1,000.5 and 7:35
      | {_RUN}(?:['’-]{_RUN})*+                     # don't, fire-breathing
      | <a?:\w{{2,32}}:\d{{1,20}}> | :[a-z0-9_+-]{{2,40}}: | [:;]-?[()DP](?!\w)   # emoji spelled in ASCII
      | \.{{2,}} | [!?]++ | --++
      | \X
    )""",
    regex.VERBOSE | regex.VERSION1,
)
_SPACED_MARK = re.compile(r"\n (?![^\W_])")
_PREFIX = itemgetter(slice(3))  # a token's traits depend only on its first three characters
UNSPACED_WORD = regex.compile(rf"(?=\p{{L}})[{UNSPACED}]")

# A token's traits, as bit flags.
WORD = 1
APART = 2  # starts a new word, as a person would count words
STOP = 4  # can end a sentence
OPEN = 8
CLOSE = 16
QUOTE = 32
LOWER = 64
SINGLE = 128  # a curly single quote
HIDDEN = OPEN | CLOSE  # no real punctuation is both, so the combination marks PLACEHOLDER

PLACEHOLDER = "\ufffc"  # replaces a private word in a chat's index; cleaning removes it from every real line

_MARKS = {
    **dict.fromkeys(".!?。．！？؟।", STOP),
    **dict.fromkeys("([{（「『《", OPEN),
    **dict.fromkeys(")]}）」』》", CLOSE),
    **dict.fromkeys('"“”„«»', QUOTE),
    "‘": OPEN | SINGLE,
    "’": CLOSE | SINGLE,
    PLACEHOLDER: HIDDEN,
}


def tokenize(text: str) -> list[str]:
    """Split text into tokens. The first gets a leading space too, so that a word is the same token anywhere."""
    return _TOKEN.findall(" " + text) if text else []


def word_tokens(text: str) -> list[str]:
    """Return the tokens that are words, without the marks."""
    return [token for token in tokenize(text) if traits(token) & WORD]


def traits(token: str) -> int:
    return _traits(_PREFIX(token))


def traits_of(tokens: Iterable[str]) -> Iterator[int]:
    return map(_traits, map(_PREFIX, tokens))


@lru_cache(1 << 16)
def _traits(prefix: str) -> int:
    text = prefix.lstrip(" ")
    apart = APART if text != prefix or UNSPACED_WORD.match(text) else 0
    if text[:1].isalnum():
        return WORD | apart | (LOWER if text[0].islower() else 0)
    return apart | (0 if text.startswith("..") else _MARKS.get(text[:1], 0))


def words_of(tokens: list[str]) -> list[str]:
    """Fold tokens into the words used for look-ups: case-folded, with plain apostrophes and no leading space.

    Punctuation keeps its space, which tells an opening quote from a closing one.
    """
    folded = "\n".join(["", *tokens]).casefold().replace("’", "'")
    return _SPACED_MARK.sub("\n  ", folded).replace("\n ", "\n").split("\n")[1:]
