"""Tells who said a line: naive Bayes on its words, with names masked."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from core.lines import Line

_CAST = 5  # the largest speakers are the rivals, each as likely as another
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_AFTER_A_WORD = re.compile(r"(?<=[a-z,] )[^\W\d_]{2,}")


class Classifier:
    def __init__(self, lines: Sequence[Line], voices: Sequence[str]) -> None:
        # A name is a speaker's, or a word that mostly has a capital inside a sentence.
        inside = Counter(word for line in lines for word in _AFTER_A_WORD.findall(line.text))
        self._names = {word.lower() for word in inside if inside[word] > inside[word.lower()]}
        self._names |= {line.speaker.split()[-1].lower() for line in lines if line.speaker}
        sizes = Counter(line.speaker for line in lines if line.speaker for _ in line.text.split())
        self._counts = {
            speaker: Counter(word for line in lines if line.speaker == speaker for word in self._words(line.text))
            for speaker in [*dict(sizes.most_common(_CAST)), *voices]
        }
        self._everyone: Counter[str] = sum(self._counts.values(), Counter())

    def recognises(self, speaker: str, texts: Sequence[str]) -> float:
        """The share of the texts that it takes for this speaker's."""
        return sum(self._guess(text) == speaker for text in texts) / len(texts)

    def _guess(self, text: str) -> str:
        known = [word for word in self._words(text) if word in self._everyone]

        def likelihood(speaker: str) -> float:
            own, total = self._counts[speaker].total(), self._everyone.total()
            # Half of each chance is the whole cast's, so that a small speaker is not punished for unseen words.
            return sum(math.log(self._counts[speaker][word] / own + self._everyone[word] / total) for word in known)

        return max(self._counts, key=likelihood)

    def _words(self, text: str) -> list[str]:
        words = _WORD.findall(text.lower().replace("’", "'"))
        return [word for word in words if word.removesuffix("'s") not in self._names]
