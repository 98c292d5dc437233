"""A message that is to be answered: what it is about, and which lines would only say it back."""

import math
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

import numpy as np

from core.index.guard import LARGEST_SHARE
from core.index.recent import remembered, times_just_said
from core.index.suffix_index import SuffixIndex
from core.lines import Line
from core.text.tokens import WORD, tokenize, traits, words_of

_MOST_WORDS = 60
_FEW_WORDS = 3  # a reply may well hold all of so short a message

# What is added to a word's rarity, in nats.
_A_LETTER = 0.3  # in a small corpus "so" may be as rare as "turnip"
_MOST_LETTERS = 8
_OWN = 1.5  # the voice has used it, and so has something of its own to say
_WORN = -2.5  # for each time that it has just been the topic


class ReplyTopic:
    def __init__(self, model: SuffixIndex, text: str) -> None:
        self._model, self._tokens = model, _spoken(text)[:_MOST_WORDS]

    def topic(self, speaker: int | None, recent: bytes, barred: Callable[[str], bool]) -> tuple[str, bytes]:
        """The word that says most, if the corpus knows any, and the channel's record with that word noted."""
        numbers = {token.strip(): self._model.look_up(token) for token in dict.fromkeys(self._tokens)}
        known = {word: np.array([number], np.int32) for word, number in numbers.items() if number > 0}
        for word in sorted(known, key=lambda word: -self._worth(word, known[word], speaker, recent)):
            if not barred(word):
                return word, remembered(recent, self._model.plain_index, known[word])
        return "", recent

    def _worth(self, spelling: str, token: np.ndarray, speaker: int | None, recent: bytes) -> float:
        index, own = self._model.index, self._model.is_used_by(speaker, token[0])
        word = index.word_of[token[0]]
        uses = max(2, index.first_row[word + 1] - index.first_row[word])  # a word used once has one line to offer
        worn = times_just_said(recent, self._model.plain_index, token)
        return float(_A_LETTER * min(len(spelling), _MOST_LETTERS) + _OWN * own + _WORN * worn - math.log(uses))


def is_echo(line: str, history: Sequence[Line]) -> bool:
    """Whether a line only says one of these turns back: it has no word of its own, or one run is most of either."""
    said = words_of(_spoken(line)) if history else []
    return bool(said) and any(_repeats(said, words_of(_spoken(turn.text)[:_MOST_WORDS])) for turn in history)


def _repeats(said: list[str], turn: list[str]) -> bool:
    run = SequenceMatcher(None, turn, said, autojunk=False).find_longest_match().size
    shorter = min(len(said), len(turn)) if len(turn) > _FEW_WORDS else len(said)
    return set(said) <= set(turn) or run > LARGEST_SHARE * shorter


def _spoken(text: str) -> list[str]:
    return [token for token in tokenize(" ".join(text.split())) if traits(token) & WORD]
