"""Replacement words for `!spin`: those inferred from the corpus, and the synonym lists that admins upload."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from core.index.jit import Ints
from core.text.tokens import APART, tokenize, traits, words_of
from core.tools.grammar import Grammar
from core.tools.senses import is_fixed, is_small_swap, may_be_synonyms
from core.tools.vectors import Vectors, WordVectors
from core.tools.vocabulary import NO_FAMILY
from core.tools.words import commonest, written

OPTIONS = 8  # the most replacements considered for one word or phrase
_MOST_WORDS = 30_000
_LEAST_LIKENESS = 0.3
_WELL_KNOWN, _RARITY_WEIGHT = 200, 0.04  # uses, and the weight of the penalty for fewer: a rare word's vector is noisy
_ENDING_BONUS = 0.06  # for each of the last two letters that agree, since endings mark number and tense
_CLOSED = 0.13  # a class is closed, as pronouns are, if words beyond its ten commonest have less than this share

Phrase = tuple[str, ...]  # its words, folded


class Thesaurus:
    def __init__(self, grammar: Grammar, counted: WordVectors, by_family: Vectors) -> None:
        model, self._class_of = grammar.model, grammar.class_of
        numbers = commonest(model, _MOST_WORDS)
        spelled = written(model, numbers)
        rows = zip(numbers.tolist(), spelled, words_of(spelled), strict=True)
        # Maps word number to spelling, for words that are not names, numbers or negations.
        self.ordinary = {number: one for number, one, folded in rows if one == one.lower() and not is_fixed(folded)}
        counts, ordinary = model.word_counts(), np.fromiter(self.ordinary, np.int64)
        vectors, families = counted.by_word(by_family), counted.vocabulary.family_of[ordinary]
        self._vectors, self._rarity_penalty = (
            vectors,
            _RARITY_WEIGHT * np.log(counts.clip(1, _WELL_KNOWN) / _WELL_KNOWN),
        )
        self._members = {
            number: ordinary[self._class_of[ordinary] == number] for number in set(self._class_of.tolist())
        }
        self._open = self._open_classes(counts)
        self._endings = np.zeros((len(counts), 2), np.int32)
        self._endings[ordinary] = np.reshape(
            [list(map(ord, f" {one}"[-2:])) for one in self.ordinary.values()], (-1, 2)
        )
        lengths, shortest = np.fromiter(map(len, self.ordinary.values()), np.int64), np.full(len(counts) + 1, np.inf)
        np.minimum.at(shortest, families, lengths)
        self._inflected = np.zeros(len(counts), bool)
        self._inflected[ordinary] = (lengths > shortest[families]) & (families != NO_FAMILY)
        self._near: dict[int, dict[int, float]] = {}
        self.nbytes = vectors.nbytes + 600 * len(numbers)  # with `_near` full

    def near(self, word: int) -> dict[int, float]:
        """Return the words of the same class that are used like `word`, each with its similarity (about 1 at most)."""
        if word not in self.ordinary:
            return {}
        if word not in self._near:
            self._near[word] = dict(islice(self._most_similar(word), OPTIONS))
        return self._near[word]

    def _most_similar(self, word: int) -> Iterator[tuple[int, float]]:
        others = self._members[self._class_of[word]]
        cosines = self._vectors[others] @ self._vectors[word]
        shared_ending = (self._endings[others, ::-1] == self._endings[word, ::-1]).cumprod(1).sum(1)
        shared_ending *= self._inflected[others] == self._inflected[word]  # "need" only looks like "wanted"
        likeness = cosines + self._rarity_penalty[others] + self._rarity_penalty[word] + _ENDING_BONUS * shared_ending
        allows = may_be_synonyms if self._class_of[word] in self._open else is_small_swap
        for at in np.argsort(-likeness)[: 3 * OPTIONS].tolist():
            other = int(others[at])
            if other != word and cosines[at] >= _LEAST_LIKENESS and allows(self.ordinary[word], self.ordinary[other]):
                yield other, float(likeness[at])

    def _open_classes(self, counts: Ints) -> list[int]:
        """Return the open classes. The rest hold function words, and swapping "he" for "they" changes the meaning."""
        ranked = {number: np.sort(counts[self._class_of == number]) for number in np.unique(self._class_of).tolist()}
        return [number for number, uses in ranked.items() if uses[:-10].sum() > _CLOSED * uses.sum()] or list(ranked)


class Synonyms:
    """The groups from `!train --synonyms`. An entry may be several words, and need not be in the corpus."""

    def __init__(self, groups: Iterable[list[str]]) -> None:
        self._groups: dict[Phrase, list[list[str]]] = defaultdict(list)
        phrases: dict[str, Phrase] = {}
        for group in groups:
            for entry in group:
                phrases[entry] = phrases.get(entry) or phrase_of(entry)
                self._groups[phrases[entry]].append(group)
        # For each first word, the length in tokens of the longest entry that starts with it.
        self.longest = {phrase[0]: len(phrase) for phrase in sorted(self._groups, key=len) if phrase}
        self.nbytes = 300 * len(phrases) + 80 * sum(map(len, self._groups.values()))

    def of(self, phrase: Phrase) -> list[str]:
        """Return the first entries of the groups that hold `phrase`, which may include the phrase itself."""
        return list(dict.fromkeys(islice(chain.from_iterable(self._groups.get(phrase, ())), 4 * OPTIONS)))


def phrase_of(text: str) -> Phrase:
    if text.isascii() and text.isalpha():  # the usual case, and a thesaurus has a million
        return (text.lower(),)
    return tuple(word.strip() for word in words_of(tokenize(text)))


def is_unspaced(word: str) -> bool:
    """Whether the word is a character of a script such as Chinese, and so perhaps only part of a word."""
    return traits(word) & APART > 0
