"""Picks the topic word of a message to reply to, and detects replies that only echo the message."""

import math
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

import numpy as np

from core.index.guard import LARGEST_SHARE
from core.index.recent import remembered, times_just_said
from core.index.suffix_index import SuffixIndex
from core.lines import Line
from core.text.tokens import tokenize, word_tokens, words_of

_MOST_WORDS = 60
_FEW_WORDS = 3  # a reply may well hold all of so short a message

# A word's topic score is its rarity in nats, plus these terms.
_PER_LETTER = 0.3  # in a small corpus "so" may be as rare as "turnip"
_MOST_LETTERS = 8
_USED_BY_VOICE = 1.5  # the voice has its own lines about the word
_RECENT_TOPIC = -2.5  # for each recent use as the topic


class ReplyTopic:
    def __init__(self, model: SuffixIndex, text: str) -> None:
        self._model, self._tokens = model, _word_tokens(text)[:_MOST_WORDS]

    def topic(self, speaker: int | None, recent: bytes, barred: Callable[[str], bool]) -> tuple[str, bytes]:
        """Return the best topic word that the corpus has, or "", and `recent` with that word recorded."""
        forms = (known_form(self._model, speaker, token) for token in dict.fromkeys(self._tokens))
        numbers = {token.strip(): self._model.look_up(token) for token in forms}
        known = {word: np.array([number], np.int32) for word, number in numbers.items() if number > 0}
        for word in sorted(known, key=lambda word: -self._topic_score(word, known[word], speaker, recent)):
            if not barred(word):
                return word, remembered(recent, self._model.plain_index, known[word])
        return "", recent

    def _topic_score(self, spelling: str, token: np.ndarray, speaker: int | None, recent: bytes) -> float:
        index, own = self._model.index, self._model.is_used_by(speaker, token[0])
        word = index.word_of[token[0]]
        uses = max(2, index.first_row[word + 1] - index.first_row[word])  # a word used once has one line to offer
        recent_uses = times_just_said(recent, self._model.plain_index, token)
        return float(
            _PER_LETTER * min(len(spelling), _MOST_LETTERS)
            + _USED_BY_VOICE * own
            + _RECENT_TOPIC * recent_uses
            - math.log(uses)
        )


def known_form(model: SuffixIndex, speaker: int | None, token: str) -> str:
    """Return the token, or if the voice never uses it, an inflection that it does use: "owls" for "owl"."""
    number = model.look_up(token)
    if number >= 0 and model.is_used_by(speaker, number):
        return token
    others = model.inflections(token)
    used = [other for other in others if model.is_used_by(speaker, other)] or (others if number < 0 else [])
    return " " + model.token(used[0]).strip() if used else token


def known_topic(model: SuffixIndex, speaker: int | None, text: str) -> str:
    """Return the words of `--about`, in the voice's own inflection if they are a single word."""
    tokens = tokenize(text)
    return known_form(model, speaker, tokens[0]).strip() if len(tokens) == 1 else text


def is_echo(line: str, history: Sequence[Line]) -> bool:
    """Whether a line echoes a message in `history`: it adds no word, or one shared run is most of either."""
    said = words_of(_word_tokens(line)) if history else []
    return bool(said) and any(_repeats(said, words_of(_word_tokens(turn.text)[:_MOST_WORDS])) for turn in history)


def _repeats(said: list[str], turn: list[str]) -> bool:
    run = SequenceMatcher(None, turn, said, autojunk=False).find_longest_match().size
    shorter = min(len(said), len(turn)) if len(turn) > _FEW_WORDS else len(said)
    return set(said) <= set(turn) or run > LARGEST_SHARE * shorter


def _word_tokens(text: str) -> list[str]:
    return word_tokens(" ".join(text.split()))
