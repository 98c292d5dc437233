"""Keeps what few people said out of a chat's index. Engines and tools read only the index, so none can reveal it.

A word stays if three separate messages use it, or if it is an ordinary word. Numbers and codes are never ordinary.
Ordinary words can spell a secret too ("12 maple lane"), so where one is likely, they stay only as part of a pair of
words that three messages use. Every other word becomes a placeholder, which no engine may say.
"""

import re
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from core.index.jit import Ints
from core.index.numbering import BOUNDARY
from core.lines import Line
from core.text.cleaning import MAX_LINE_CHARS
from core.text.ordinary import are_ordinary
from core.text.tokens import APART, LOWER, PLACEHOLDER, STOP, WORD, traits_of, words_of

FEWEST_MESSAGES = 3
NOT_A_MESSAGE = -1  # a line of a script or a book, which keeps all its words

_AROUND_A_NUMBER = (-1, 1, 2, 3)  # tokens that may be the rest of an address or a code
_AFTER_A_CUE = range(1, 13)
# Words that announce a secret, in several languages.
_CUE = re.compile(
    r"(?:\w*(?:password|passwort|kennwort|wachtwoord|lösenord|passord|adres|парол|адрес|비밀번호|주소)\w*"
    r"|pass(?:e|code|phrase)|pwd?|pin|codes?|login|username|address(?:es)?|contraseña|clave|dirección|c[óo]digo|codice"
    r"|senha|endereço|indirizzo|hasło|heslo|şifre\w*|salasana|код|[码碼址])\Z"
)
_HAS_DIGIT, _SMALL_NUMBER = re.compile(r"\D*\d"), re.compile(r"\d\d?\Z")
_HAS_WORD = re.compile(r"(?!<a?:|:.).*[^\W_]")  # "_this_" too, but not an emoji that is spelled in letters

Mask = NDArray[np.bool_]


def message_numbers(lines: Sequence[Line]) -> Ints:
    """Number each line's message. A message that is in two exports, or was cut into several lines, gets one number."""
    numbers: dict[Hashable, int] = {}
    result, previous = np.full(len(lines), NOT_A_MESSAGE, np.int32), Line("")
    for place, line in enumerate(lines):
        if line.author and len(previous.text) > MAX_LINE_CHARS // 2 and _header(previous) == _header(line):
            result[place] = result[place - 1]
        elif line.author:
            result[place] = numbers.setdefault(line.message or (line.time, line.text if line.time else place), place)
        previous = line
    return result


def redact(numbers: Ints, distinct: list[str], messages: Ints) -> tuple[Ints, list[str]]:
    """Take what `numbering.number` gives, and return the same with placeholders. No removed spelling is left."""
    traits = np.fromiter(traits_of(distinct), np.uint8)[numbers]  # (tokens,)
    hidden = _hidden(numbers, distinct, traits, messages[np.cumsum(numbers == BOUNDARY) - 1])
    numbers = np.where(hidden, len(distinct) + (traits & APART > 0), numbers)
    distinct = [*distinct, PLACEHOLDER, f" {PLACEHOLDER}"]
    used = np.bincount(numbers, minlength=len(distinct)) > 0
    return (np.cumsum(used, dtype=np.int32) - 1)[numbers], [distinct[at] for at in np.flatnonzero(used).tolist()]


def _header(line: Line) -> tuple[object, ...]:
    return line.author, line.message, line.time


def _hidden(numbers: Ints, distinct: list[str], traits: np.ndarray, message: Ints) -> Mask:
    """Which tokens to replace. `traits` and `message` have an entry for each token."""
    ids: dict[str, int] = {}
    word = np.fromiter((ids.setdefault(one.strip(), len(ids)) for one in words_of(distinct)), np.int64)[numbers]
    spellings = list(ids)

    def where(test: re.Pattern[str]) -> Mask:
        return np.fromiter(map(bool, map(test.match, spellings)), bool)[word]

    private = where(_HAS_WORD) & (message != NOT_A_MESSAGE)
    ordinary = np.array(are_ordinary(spellings, np.bincount(word[private], minlength=len(ids)).tolist()))[word]
    hidden = private & ~ordinary & ~_shared(word, message, private & ~ordinary)

    line = np.cumsum(numbers == BOUNDARY)
    likely_secret = (
        _near(where(_HAS_DIGIT) & private, _AROUND_A_NUMBER, line)
        | _near(where(_CUE), _AFTER_A_CUE, line)
        | _in_code(private, traits)
        | _in_name(traits)
    )
    # A distinctive word that many messages share is theirs to repeat, whatever comes before it.
    plain = private & (ordinary | where(_SMALL_NUMBER))
    suspects = plain & likely_secret
    return np.asarray(hidden | (suspects & ~_shared_pairs(word, message, plain, suspects)))


def _shared(keys: np.ndarray, message: Ints, among: Mask) -> Mask:
    """Which of the tokens `among` have a key that enough separate messages use. Keys are small numbers."""
    left, messages = keys[among], message[among]
    one_user = np.empty(int(keys.max(initial=0)) + 1, np.int32)
    for _ in range(FEWEST_MESSAGES - 1):  # drop one message for each key; a key that is still left has enough
        one_user[left] = messages
        others = messages != one_user[left]
        left, messages = left[others], messages[others]
    return np.asarray(among & (np.bincount(left, minlength=len(one_user)) > 0)[keys])


def _shared_pairs(word: np.ndarray, message: Ints, among: Mask, wanted: Mask) -> Mask:
    """Like `_shared`, for each token together with the one before it. Only the `wanted` tokens' pairs are counted."""
    pair = np.roll(word, 1) * len(word) + word
    sought = np.append(np.sort(pair[wanted]), np.iinfo(np.int64).max)
    keys = np.zeros(len(pair), np.int64)
    keys[among] = sought.searchsorted(pair[among])
    return _shared(keys, message, among & (sought[keys] == pair))


def _near(anchors: Mask, offsets: Sequence[int], line: np.ndarray) -> Mask:
    """The tokens at these offsets from an anchor, in the same line."""
    origins = np.flatnonzero(anchors)[:, None]
    places = (origins + np.array(offsets)).clip(0, len(line) - 1)
    near = np.zeros(len(line), bool)
    near[places[line[places] == line[origins]]] = True
    return near


def _in_code(words: Mask, traits: np.ndarray) -> Mask:
    """The tokens of several words that only marks separate, such as "blue$sky" or "ann@home"."""
    chunk = np.cumsum(traits & APART > 0)
    return np.asarray(np.bincount(chunk, words)[chunk] > 1)


def _in_name(traits: np.ndarray) -> Mask:
    """Capitalised words in a row that do not open a sentence, such as "Maple Lane"."""
    before = np.roll(traits, 1)
    capital = (traits & (WORD | LOWER) == WORD) & (before != 0) & (before & STOP == 0)
    # In a script without capitals every word would count, so there must be small letters just before the name.
    first = capital & np.roll(capital, -1) & (before & LOWER > 0)
    second = np.roll(first, 1)
    return np.asarray(first | second | (np.roll(second, 1) & capital))
