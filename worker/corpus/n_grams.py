"""The model that `--order` and `--smoothing` choose for `!predict` and `!score`, and its working."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from core.engines.specs import ENGINES, MARKOV
from core.index.numbering import BOUNDARY
from core.index.smoothing import Floats, Ids, length_for
from core.jobs.working import ADDED, Method
from core.tools.counts import Counts, context_in, word_numbers
from core.tools.grammar import NGram
from core.tools.guessing import all_next_words, counted_next_words, next_words
from core.tools.scoring import Scorer
from worker.corpus.loaded_voice import LoadedVoice
from worker.corpus.tool_inputs import grammar_of, scorer_of

START, END = "(start)", "(end)"
_USUAL_ORDER = 4  # of Kneser-Ney


def counts_of(loaded: LoadedVoice, speaker: int | None) -> Counts:
    return loaded.cached(("counts", speaker), lambda: Counts(loaded.index, speaker))


class ChosenModel:
    def __init__(self, loaded: LoadedVoice, method: Method) -> None:
        self.loaded, self.method = loaded, method
        self.added = ADDED.get(method.smoothing)  # None for Kneser-Ney
        self.order = method.order if method.order is not None else _USUAL_ORDER if self.added is None else 1
        self.is_plain = self.added is not None or method.order is not None  # one n-gram, and not the usual mixture
        if self.added is None:
            low, high = loaded.index.rows_of(loaded.speaker)
            if (length := length_for(high - low)) <= _USUAL_ORDER:
                self.order = min(self.order, length - 1)

    @cached_property
    def counts(self) -> Counts:
        return counts_of(self.loaded, self.loaded.speaker)

    @cached_property
    def scorer(self) -> Scorer:
        """Kneser-Ney. With an order, the mean of the corpus's n-gram and the speaker's, and nothing else."""
        loaded = self.loaded
        if not self.is_plain:
            return scorer_of(loaded)
        whose = dict.fromkeys([None, loaded.speaker])
        tables = [
            loaded.cached(("n-gram", one, self.order), partial(NGram.of, loaded.index, one, self.order + 1))
            for one in whose
        ]
        return Scorer(grammar_of(loaded), [(1 / len(tables), table) for table in tables])

    def numbers(self, tokens: list[str]) -> list[int]:
        """Number a text's tokens. A word that the corpus lacks is negative."""
        words = word_numbers(self.loaded.index, tokens)
        if self.is_plain:
            return words
        guess = self.scorer.grammar.number
        return [word if word >= 0 else guess(token) for word, token in zip(words, tokens, strict=True)]

    def next_words(self, before: Ids) -> tuple[Ids, Floats]:
        if self.added is not None:
            return counted_next_words(self.counts, self.order, self.added, before)
        return (all_next_words if self.is_plain else next_words)(self.scorer, before)

    def probabilities(self, words: list[int]) -> list[float]:
        """Return the probability of each word of a line, of which the last is BOUNDARY."""
        if self.added is None:
            return list(self.scorer.each(np.array(words, np.int64)).tolist())
        return [
            self.counts.probability(context_in([BOUNDARY, *words[:at]], self.order), word, self.added)
            for at, word in enumerate(words)
        ]

    def working(self, before: Sequence[int], typed: Sequence[str], word: int, shown: str) -> str:
        """Explain one probability. `before` begins with a BOUNDARY, and `typed` has a text for each of its words."""
        longest = context_in(before, self.order)
        typed = [text.strip() or START for text in typed]

        def row(counts: Counts, context: list[int]) -> str:
            label = " ".join(typed[len(typed) - len(context) :]) or "(any)"
            return f"{label} → {shown}: {counts.count([*context, word])}/{counts.count(context)}"

        if self.added is not None:
            seen, total, size = self.counts.count([*longest, word]), self.counts.count(longest), self.counts.vocabulary
            return row(self.counts, longest) + (f", so ({seen}+1)/({total}+{size})" if self.added else "")
        for length in reversed(range(len(longest) + 1)):
            context = longest[len(longest) - length :]
            for speaker in dict.fromkeys([self.loaded.speaker, None]):
                if (counts := counts_of(self.loaded, speaker)).count([*context, word]):
                    whose = "" if speaker == self.loaded.speaker else f" in all of {self.loaded.title}"
                    backed_off = f", backed off from {len(longest)} tokens to {length}" * (length < len(longest))
                    return row(counts, context) + whose + backed_off.replace(" 1 tokens", " 1 token")
        return row(self.counts, []) + ", a new word: backed off to an even share"

    def summary(self) -> str:
        """Say which model gave the probabilities."""
        loaded = self.loaded
        if self.added is not None:
            size, name = self.counts.vocabulary, "Add-one smoothing" if self.added else "No smoothing"
            return (
                f"{name}, order {self.order}, from {loaded.voice.name}'s lines. V = {size}: {size - 1} types and {END}."
            )
        parts = [f"{loaded.voice.name}'s lines", *([] if loaded.speaker is None else [f"all of {loaded.title}"])]
        parts += [] if self.is_plain else ["word classes"]
        parts += [] if loaded.engine_name == MARKOV.name else [f"the {ENGINES[loaded.engine_name].label}"]
        return (
            f"Kneser-Ney, order {self.order}, from {' + '.join(parts)}. V = {counts_of(loaded, None).vocabulary}. "
            "A row has the longest context seen before its word. Shorter ones count too."
        )
