"""Rewords a text for `!spin`. Every possible change is scored, and the best are made until the rate is met."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.errors import Refusal
from core.text.censor import Censor
from core.text.tokens import tokenize
from core.tools.contexts import fillers, uses
from core.tools.draft import Draft, is_english
from core.tools.passage import Passage
from core.tools.rewording import Reader, reword
from core.tools.scoring import Scorer, Window
from core.tools.senses import is_fixed
from core.tools.thesaurus import OPTIONS, Synonyms, Thesaurus, is_unspaced, phrase_of
from core.tools.words import showable

TRIGRAM = Window(1, 1)

# A change's merit is how alike the words are in meaning, plus this much for each nat by which the line gets likelier.
# A loss counts for less than a gain: mostly it means that the corpus has the old phrase and not the new.
_LOSS, _GAIN = 0.03, 0.075
_FAMILIAR = 0.022  # weight of the mean log probability from the new word on: scores are surest on familiar text
_ON_TOPIC = 0.085  # bonus for a word that the text has elsewhere
_LISTED = 100.0
_WORST = -0.2  # a change of less merit is not made, whatever the rate
_NOISE = 0.02  # the noise that makes one seed differ from another
_ROUNDS = 3
_RESCORED = 4  # options for each slot that the slow scorer rescores
_BOUND = 0.2  # a character with the same neighbour in this share of its uses is half of a word or a name
_NEARBY = 8  # tokens; a word is not inserted this close to another use of it


class _Option(NamedTuple):
    text: str
    word: int  # of a phrase, its last
    likeness: float


class _WordSlot(NamedTuple):
    start: int
    end: int
    options: list[_Option]
    merit: float = 0  # the first option's score


def quota(rate: float, words: int) -> int:
    """Return how many words to change: at least one, unless the rate is 0."""
    return max(round(rate * words), int(rate * words > 0))


@dataclass(frozen=True)
class Spinner:
    scorer: Scorer
    thesaurus: Thesaurus
    synonyms: Synonyms
    censor: Censor
    random: np.random.Generator

    def spin(self, text: str, rate: float, window: Window, reader: Reader | None = None) -> Draft:
        """Reword the text. `rate` is the share of words to change; fewer change if too few have a good replacement."""
        grammar = self.scorer.grammar
        draft = Draft(Passage(text, grammar), is_english(grammar.model))
        wanted = quota(rate, len(draft.places))
        if window == TRIGRAM:
            self._by_neighbours(draft, wanted)
        elif reader:
            self._by_model(draft, wanted, window, reader)
        else:
            self._by_merit(draft, wanted, window, self._slots(draft))
        return draft

    def _by_neighbours(self, draft: Draft, wanted: int) -> None:
        """The trigram method: replace random words with others that the corpus has between the same two neighbours."""
        words, ordinary = draft.passage.words, self.thesaurus.ordinary
        for at in self.random.permutation(draft.places).tolist():
            if len(draft.changes) == wanted:
                return
            if words[at] in ordinary and not (draft.must_stay(at) or draft.is_name(at)):
                found = self.random.permutation(fillers(self.scorer.grammar.model, words, at, (-1, 1)))
                others = (word for word in found[found != words[at]].tolist() if word in ordinary)
                if word := next((word for word in others if self._allowed(draft, at, at + 1, ordinary[word])), None):
                    draft.change(at, at + 1, ordinary[word])
                    words[at] = word

    def _by_model(self, draft: Draft, wanted: int, window: Window, reader: Reader) -> None:
        """Use the admins' synonyms first, and a pretrained model for the rest."""
        if not draft.english:
            raise Refusal("The transformer spins only English.")
        listed = [slot for slot in self._slots(draft) if slot.options[0].likeness == _LISTED]
        self._by_merit(draft, wanted, window, listed)
        if len(draft.changes) < wanted:
            reword(
                draft,
                wanted,
                reader.reading(draft.passage.text),
                lambda at: map(self.thesaurus.ordinary.__getitem__, self.thesaurus.near(int(draft.passage.words[at]))),
                lambda at, word: self._allowed(draft, at, at + 1, word),
                self.random,
            )

    def _by_merit(self, draft: Draft, wanted: int, window: Window, waiting: list[_WordSlot]) -> None:
        words = draft.passage.words
        for _ in range(_ROUNDS):
            if not waiting or len(draft.changes) == wanted:
                return
            ranked = self._ranked(self.scorer.rough or self.scorer, draft.passage, waiting, window)
            if self.scorer.rough:
                few = 2 * (wanted - len(draft.changes)) + 4
                best = [slot._replace(options=slot.options[:_RESCORED]) for slot in ranked[:few]]
                ranked = self._ranked(self.scorer, draft.passage, best, window) + ranked[few:]
            waiting, touched = [], set[int]()
            for slot in ranked:
                start, end, (option, *others), merit = slot
                if len(draft.changes) == wanted or merit < _WORST:
                    continue
                repeats = option.likeness < _LISTED and option.word in words[max(0, start - _NEARBY) : end + _NEARBY]
                if start - 1 in touched or end in touched:  # a neighbour has changed, so score it again
                    waiting.append(slot)
                elif repeats or not self._allowed(draft, start, end, option.text):
                    waiting += [slot._replace(options=others)] if others else []
                else:
                    draft.change(start, end, option.text)
                    words[start:end] = option.word
                    touched |= {start, end - 1}

    def _ranked(self, scorer: Scorer, passage: Passage, slots: list[_WordSlot], window: Window) -> list[_WordSlot]:
        """Score the slots, and return them best first, each with its best option first."""
        width = max(len(slot.options) for slot in slots)
        words, likeness = np.zeros((len(slots), 1 + width), np.int64), np.full((len(slots), width), -np.inf)
        for row, (_, end, options, _) in enumerate(slots):
            words[row, : 1 + len(options)] = [passage.words[end - 1], *(option.word for option in options)]
            likeness[row, : len(options)] = [option.likeness for option in options]
        starts, ends = np.array([slot[:2] for slot in slots]).T
        fits = scorer.fit(passage, starts, ends, words, window)
        gains = fits[:, 1:] - fits[:, :1]
        merits = likeness + gains * np.where(gains < 0, _LOSS, _GAIN) + _NOISE * self.random.gumbel(size=gains.shape)
        merits += _FAMILIAR * fits[:, 1:] / (1 + window.right) + _ON_TOPIC * np.isin(words[:, 1:], passage.words)
        ranked = [
            _WordSlot(start, end, [options[at] for at in np.argsort(-row)[: len(options)]], row.max())
            for (start, end, options, _), row in zip(slots, merits, strict=True)
        ]
        return sorted(ranked, key=lambda slot: -slot.merit)

    def _slots(self, draft: Draft) -> list[_WordSlot]:
        slots, free = [], 0
        for at in draft.places:
            if at >= free and (slot := self._listed(draft, at) or self._guessed(draft, at)):
                slots.append(slot)
                free = slot.end
        return slots

    def _listed(self, draft: Draft, start: int) -> _WordSlot | None:
        passage, longest = draft.passage, self.synonyms.longest.get(draft.folded[start], 0)
        for end in range(min(start + longest, len(passage.tokens)), start, -1):
            phrase = tuple(draft.folded[start:end])
            entries, old = self.synonyms.of(phrase), passage.text[passage.starts[start] : passage.end(end - 1)]
            if not entries or "\n" in old or any(map(draft.must_stay, range(start, end))):
                continue
            if any(map(draft.is_name, range(start, end))) and old not in entries:  # German lists capitalise nouns
                continue
            others = [one for one in entries if phrase_of(one) != phrase]
            others = [one for one in others if not any(map(is_fixed, phrase_of(one)))]
            options = [_Option(one, passage.number(tokenize(one)[-1]), _LISTED) for one in others]
            if options:
                return _WordSlot(start, end, sorted(options, key=lambda option: option.word < 0)[:OPTIONS])
        return None

    def _guessed(self, draft: Draft, at: int) -> _WordSlot | None:
        if draft.must_stay(at) or draft.is_name(at):
            return None
        words, ordinary = draft.passage.words, self.thesaurus.ordinary
        near = self.thesaurus.near(int(words[at]))
        if near and is_unspaced(draft.folded[at]):
            model = self.scorer.grammar.model
            left, right = (fillers(model, words, at, [offset]) for offset in (-1, 1))
            if max((left == words[at]).sum(), (right == words[at]).sum()) > _BOUND * len(uses(model, words[at])):
                return None
            near = {word: near[word] for word in near if word in left and word in right}  # it must make known pairs
        options = [_Option(ordinary[word], word, likeness) for word, likeness in near.items()]
        return _WordSlot(at, at + 1, options) if options else None

    def _allowed(self, draft: Draft, start: int, end: int, new: str) -> bool:
        """Whether the replacement adds nothing that is blocked, alone or together with its neighbours."""
        before, after = draft.reading(start - _NEARBY, start), draft.reading(end, end + _NEARBY)
        if not showable(new, self.censor):
            return False
        return not self.censor.objects(f"{self.censor.masked(before)} {new} {self.censor.masked(after)}")
