"""Picks the real lines that show a pretrained model how a voice talks, and those that bear on a question."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from core.engines.api import VoiceData
from core.engines.transformer.diction import Diction, phrases_in
from core.index.numbering import BOUNDARY
from core.index.suffix_index import NOBODY
from core.index.tokenized import word_count
from core.text.censor import Censor
from core.text.sentences import split_sentences

_TYPICAL, _RELATED = 9, 2  # examples of each kind
_SHORTLIST = 24  # lines that are tried for one place
_SHORTEST, _LONGEST = 7, 20  # words of a good example
_LONGEST_CUE = 12
_LONGEST_BYTES = 300  # of an exchange, since one "word" can be any length
_NARRATION = 2  # lines with no speaker that may stand between a cue and its answer

# A line's merit is the mean telling score of its words, plus these.
_NAMES = -0.5  # for each of up to two: a name in an example comes back in reply after reply
_NAME_IN_CUE = -0.25
_ANSWERS_QUESTION = 0.4


class Exchange(NamedTuple):
    cue: str  # what somebody else said just before; "" if nobody did
    line: str


class Examples:
    def __init__(self, voice: VoiceData) -> None:
        self._index, self.diction = voice.index, Diction(voice)
        tokens, speakers = voice.index.index.tokens[: voice.index.size], voice.index.line_speakers()
        self._starts = np.append(np.flatnonzero(tokens == BOUNDARY), len(tokens))  # of each line, and then the end
        self._own = np.full(len(speakers), True) if voice.speaker is None else speakers == voice.speaker
        asks = tokens[self._starts[1:] - 1] == voice.index.look_up("?")
        self._cues = _cues(speakers, asks)
        words, lengths = voice.index.index.word_of[tokens], np.maximum(voice.index.words_a_line(), 1)
        telling = np.add.reduceat(self.diction.telling[words], self._starts[:-1])
        names = np.add.reduceat(self.diction.is_name[words], self._starts[:-1], dtype=np.int32)
        misfit = np.abs(np.log(lengths / lengths.clip(_SHORTEST, _LONGEST)))
        of_cue = _ANSWERS_QUESTION * asks[self._cues] + _NAME_IN_CUE * (names[self._cues] > 0)
        self._merit = telling / lengths - misfit + _NAMES * names.clip(0, 2) + of_cue * (self._cues >= 0)
        self.nbytes = 25 * len(speakers) + self.diction.nbytes

    def typical(self, censor: Censor) -> list[Exchange]:
        """Return the best line from each part of the voice's lines, so that no one episode sets the subject.

        No two share a phrase, or the model would begin every reply with it.
        """
        chosen: list[Exchange] = []
        for part in np.array_split(np.flatnonzero(self._own), _TYPICAL):
            shown = phrases_in((one.line for one in chosen), 3)
            best = self._best(part, self._merit[part], censor)
            chosen += islice((one for one in best if one not in chosen and not shown & phrases_in([one.line], 3)), 1)
        return chosen

    def related(self, text: str, censor: Censor) -> list[Exchange]:
        """Return the voice's lines that share rare words with `text`, or answer a line that does."""
        arrays, scores, sought = self._index.index, np.zeros(len(self._own)), self.diction.rare_in(text)
        for word in sought:
            positions = arrays.rows[arrays.first_row[word] : arrays.first_row[word + 1]]
            lines = np.unique(np.searchsorted(self._starts, positions, "right") - 1)
            scores[lines] += np.log(1 + len(scores) / len(lines))
        scores += scores[self._cues] * (self._cues >= 0) / 2
        found = np.flatnonzero((scores > 0) & self._own)
        return list(islice(self._best(found, (scores + self._merit)[found], censor, sought), _RELATED))

    def _best(
        self, lines: np.ndarray, scores: np.ndarray, censor: Censor, sought: Iterable[int] = ()
    ) -> Iterator[Exchange]:
        for number in lines[np.argsort(-scores, kind="stable")[:_SHORTLIST]].tolist():
            exchange = self._exchange(number, set(sought))
            both = " ".join(exchange)
            if exchange.line and len(both.encode()) <= _LONGEST_BYTES and not censor.objects(both):
                yield exchange

    def _exchange(self, number: int, sought: set[int]) -> Exchange:
        """Return a line with its cue. Of a long speech, it is the part that has most of the `sought` words."""
        sentences = self._sentences(number)
        matches = [len(sought.intersection(self.diction.words_in(one))) for one in sentences] if sought else [0]
        cue = self._sentences(self._cues[number]) if self._cues[number] >= 0 else []
        line = _within(sentences[matches.index(max(matches)) :], _LONGEST)
        return Exchange(" ".join(_within(cue[::-1], _LONGEST_CUE)[::-1]), " ".join(line))

    def _sentences(self, number: int) -> list[str]:
        tokens = self._index.index.tokens[self._starts[number] + 1 : self._starts[number + 1]]
        return list(split_sentences("".join(map(self._index.token, tokens.tolist())).strip())) or [""]


def _cues(speakers: np.ndarray, asks: np.ndarray) -> np.ndarray:
    """Return the number of the line that each line answers, or -1. Where nobody is named, only a question is a cue."""
    numbers = np.arange(len(speakers))
    last_spoken = np.append(-1, np.maximum.accumulate(np.where(speakers != NOBODY, numbers, -1))[:-1])
    answers = (last_spoken >= numbers - 1 - _NARRATION) & (speakers[last_spoken] != speakers)
    after_question = np.where(np.append(False, asks[:-1]), numbers - 1, -1)
    return np.where(speakers == NOBODY, after_question, np.where(answers, last_spoken, -1))


def _within(sentences: Iterable[str], most: int) -> list[str]:
    """Return the first sentences that have `most` words together. The very first may have twice that."""
    kept: list[str] = []
    words = 0
    for sentence in sentences:
        words += word_count(sentence)
        if words > (most if kept else 2 * most):
            break
        kept.append(sentence)
    return kept
