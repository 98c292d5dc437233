"""Predicts the likeliest words for the end of a text, or for a blank in it."""

import numpy as np
from scipy.special import softmax

from core.index.smoothing import Floats, Ids
from core.text.tokens import WORD
from core.tools.contexts import fillers, uses, words_at
from core.tools.counts import Counts, context_in
from core.tools.grammar import Grammar
from core.tools.passage import Passage
from core.tools.scoring import Scorer, Window

_SHORTLIST = 120
_PHRASES = ((-2, -1), (-3, -2, -1), (-1, 1), (1, 2))  # offsets that may suggest a word too rare for the shortlist
_FROM_A_PHRASE = 12
_RESCORED = 32
_TOPIC_WORDS, _TOPIC_USES = 20, 100  # words on each side of the blank; uses sampled for each
_AROUND = np.r_[-12:0, 1:13]
_FIT, _TOPIC, _REPEAT, _CLOSE_REPEAT = 0.9, 0.75, 0.4, -1.5  # the weights that made held-out words likeliest


def next_words(scorer: Scorer, before: Ids) -> tuple[Ids, Floats]:
    """Return candidates for the next word or punctuation mark, likeliest first, and their probabilities."""
    options = _shortlist(scorer.grammar, np.append(before[-Window().left :], 0), len(before[-Window().left :]), False)
    return _ranked(options, scorer.next(before, options))


def all_next_words(scorer: Scorer, before: Ids) -> tuple[Ids, Floats]:
    """The same with no shortlist, which is made for longer contexts and could miss a short one's likeliest words."""
    return _likeliest(scorer.next(before, np.arange(len(scorer.grammar.frequency))))


def counted_next_words(counts: Counts, order: int, added: int, before: Ids) -> tuple[Ids, Floats]:
    """The same from raw counts. A word whose probability is 0 is left out."""
    return _likeliest(counts.distribution(context_in(before.tolist(), order), added))


def _likeliest(chances: Floats) -> tuple[Ids, Floats]:
    best = np.sort(np.argpartition(chances, -min(len(chances), _SHORTLIST))[-_SHORTLIST:])
    best = best[chances[best] > 0]
    return _ranked(best, chances[best])


def blank_words(scorer: Scorer, passage: Passage, at: int) -> tuple[Ids, Floats]:
    """Return candidates for the blank at `at`, likeliest first, and their probabilities, which sum to 1."""
    grammar, place = scorer.grammar, np.array([at])
    options = _shortlist(grammar, passage.words, at, True)
    index = grammar.model.index
    options = options[index.traits[index.word_of.searchsorted(options.astype(np.int32))] & WORD > 0]
    if not len(options):
        return options, np.zeros(0)
    topical = _topical(grammar, passage.words, at, options)

    def weigh(by: Scorer, among: Ids | slice) -> Floats:
        fits = by.fit(passage, place, place + 1, options[None, among], Window())[0]
        return np.asarray(softmax(_FIT * fits + topical[among]))

    chances = weigh(scorer.rough or scorer, slice(None))
    if scorer.rough:
        best = np.argsort(-chances)[:_RESCORED]
        chances[best] = chances[best].sum() * weigh(scorer, best)
    return _ranked(options, chances)


def _ranked(options: Ids, chances: Floats) -> tuple[Ids, Floats]:
    order = np.argsort(-chances, kind="stable")
    return options[order], chances[order]


def _shortlist(grammar: Grammar, words: Ids, at: int, both_sides: bool) -> Ids:
    """Pick candidates cheaply, mostly by bigrams, since scoring the whole vocabulary would be slow."""
    model, size, odds = grammar.model, len(grammar.frequency), grammar.frequency
    for offset in (-1, 1) if both_sides and at + 1 < len(words) else (-1,):
        attraction = grammar.attraction if offset < 0 else grammar.attraction.T
        expected = attraction[grammar.classes(words[at + offset])].take(grammar.class_of)
        seen = fillers(model, words, at, [offset])
        odds = odds * (np.bincount(seen, minlength=size) / grammar.frequency + (5 + len(seen) / 2) * expected)
    lists = [
        np.argpartition(odds, -min(size, _SHORTLIST))[-_SHORTLIST:],
        words[max(0, at - _TOPIC_WORDS) : at + _TOPIC_WORDS],
    ]
    for offsets in _PHRASES if both_sides else _PHRASES[:2]:
        found, counts = np.unique(fillers(model, words, at, offsets), return_counts=True)
        lists.append(found[np.argsort(-counts, kind="stable")[:_FROM_A_PHRASE]])
    options = np.unique(np.concatenate(lists))
    return options[options >= 0]


def _topical(grammar: Grammar, words: Ids, at: int, options: Ids) -> Floats:
    """Return each option's log odds from beyond an n-gram's reach: how often it occurs near the text's other words."""
    others = np.r_[words[max(0, at - _TOPIC_WORDS) : at], words[at + 1 : at + 1 + _TOPIC_WORDS]]
    others, frequency = np.unique(others[others > 0]), grammar.frequency[options]
    column_of = np.full(len(grammar.frequency), len(options))
    column_of[options] = np.arange(len(options))
    surprise = np.zeros(len(options))
    for other in others.tolist():
        around = words_at(grammar.model, (uses(grammar.model, other, _TOPIC_USES)[:, None] + _AROUND).ravel())
        seen = np.bincount(column_of.take(around), minlength=len(options) + 1)[:-1]
        surprise += np.log((seen + 1) / (len(around) * frequency + 1)) * (options != other)
    repeat = np.isin(options, others) * np.log1p(1 / (300 * frequency))  # a rare word tends to come again
    close_repeat = np.isin(options, np.r_[words[max(0, at - 2) : at], words[at + 1 : at + 3]])
    return np.asarray(
        _TOPIC * surprise / np.sqrt(max(1, len(others))) + _REPEAT * repeat + _CLOSE_REPEAT * close_repeat
    )
