"""Which words mark a voice out, and which are its story's names."""

from collections.abc import Iterable

import numpy as np
import wordfreq

from core.engines.api import VoiceData
from core.index.numbering import BOUNDARY
from core.text.tokens import LOWER, STOP, WORD, word_tokens, words_of

_PRIOR = 4  # uses that pull a word's ratio towards 1, so that a rare word tells little
_MOST_TELLING = 1.2  # nats
_CATCHPHRASE = 1.0  # the least sum of the telling scores of its words
_COMMON_WORDS = 400
_RARE = 4.5  # on the Zipf scale, where 3 is once in a million words; a rarer word may point to the story


class Diction:
    def __init__(self, voice: VoiceData) -> None:
        self._index = index = voice.index
        arrays, counts = index.index, index.word_counts()
        tokens = arrays.tokens[: index.size]
        words, kinds = arrays.word_of[tokens], arrays.traits[tokens]
        is_word = np.bincount(words[kinds & WORD > 0], minlength=len(counts)) > 0

        # A name is a word that mostly has a capital inside a sentence. That tells nothing in German, or without cases.
        inside = np.roll((kinds & STOP == 0) & (tokens != BOUNDARY), 1)
        lower, upper = (
            np.bincount(words[inside & (kinds & LOWER == case)], minlength=len(counts)) for case in (LOWER, 0)
        )
        self.is_name = is_word & (upper > 2 * lower) & (5 * upper[is_word].sum() < lower.sum())
        self.is_name[self.words_in("I I'm I'll I'd I've")] = False

        # How much more the voice uses each word than the rest of the cast does, in nats.
        own = np.bincount(words[arrays.rows[slice(*index.rows_of(voice.speaker))]], minlength=len(counts))
        expected = (counts - own) * own.sum() / max(1, (counts - own).sum())
        ratio = np.log((own + _PRIOR) / (expected + _PRIOR)).clip(-_MOST_TELLING, _MOST_TELLING)
        self.telling = np.where(is_word & ~self.is_name & expected.any(), ratio, 0).astype(np.float32)
        self.bias = {
            form: float(self.telling[word])
            for word in np.argsort(-(own + expected) * (self.telling != 0), kind="stable")[:_COMMON_WORDS].tolist()
            for form in forms_of(self._spelling(word))
            if self.telling[word]
        }
        self.nbytes = 5 * len(counts) + 100 * len(self.bias)

    def words_in(self, text: str) -> list[int]:
        """Return the numbers of the text's words that the corpus has."""
        found = map(self._index.find_word, spelled_in(text))
        return [int(self._index.index.word_of[token]) for token in found if token > 0]

    def is_catchphrase(self, phrase: Iterable[str]) -> bool:
        return bool(self.telling[self.words_in(" ".join(phrase))].sum() > _CATCHPHRASE)

    def rare_in(self, text: str) -> list[int]:
        """Return the numbers of the text's names and uncommon words."""
        words = dict.fromkeys(self.words_in(text))
        return [word for word in words if self.is_name[word] or commonness(self._spelling(word)) < _RARE]

    def _spelling(self, word: int) -> str:
        return self._index.token(int(np.searchsorted(self._index.index.word_of, word))).strip().lower()


def spelled_in(text: str) -> list[str]:
    """Return a text's words, in lower case and without its marks."""
    return words_of(word_tokens(text))


def phrases_in(texts: Iterable[str], length: int) -> set[tuple[str, ...]]:
    each = map(spelled_in, texts)
    return {tuple(words[at : at + length]) for words in each for at in range(len(words) - length + 1)}


def commonness(word: str) -> float:
    """Return how common a word is in English, on the Zipf scale: 0 if it is rare, and up to 8."""
    return float(wordfreq.zipf_frequency(word, "en", "small"))


def forms_of(word: str) -> tuple[str, ...]:
    """Return the ways that a model may write a word, inside a line and at its start."""
    return f" {word}", f" {word.capitalize()}", word.capitalize()
