"""Splits a script into turns (a label and the text after it) at its speakers' labels.

A format's pattern finds whatever looks like a label. A script writes all its labels one way, so that way is
learned from the file, and look-alikes written otherwise ("Cecily." opening a wrapped row) stay text.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from core.readers.dialogue.names import WEEKDAYS, is_capitalised, is_in_capitals, is_personal, may_be_name
from core.readers.layout import Wrapping, paragraphs
from core.text.sentences import is_finished

_USUAL = 0.85  # the share of labels that must have a trait for it to count as the file's style
_LARGEST_SHORT_CAST = 8
_LONGEST_LABEL = 1000
_CENTRED = 8  # columns; centred labels differ in indent, so all indents from this one up count as equal


class Label(NamedTuple):
    name: str
    indent: int
    after_blank: bool
    alone: bool  # nothing else is on its row


class Turn(NamedTuple):
    label: Label | None  # None for what comes before the first label
    body: str  # the text up to the next label, including directions and headings


def label_pattern(label: str) -> re.Pattern[str]:
    """Compile a full pattern for `split_turns` from a label's regex, whose only group must be the name."""
    # A pattern that opens with a plain character is searched for far faster than one that opens with "^".
    return re.compile(rf"\n([^\S\n]*+\n)?([^\S\n]*+){label}[^\S\n]*+(?=(\n|\Z)?)")


def split_turns(
    text: str, pattern: re.Pattern[str], is_name: Callable[[str], bool] = may_be_name, *, any_case: bool = False
) -> Iterator[Turn]:
    """Split the text into turns at the labels that match `pattern` and follow the file's style.

    `any_case` accepts a single "Ogre" among names in capitals. Use it for labels that prose seldom resembles.
    """

    @cache
    def label_of(blank: str | None, indent: str, name: str, row_end: str | None) -> Label | None:
        if not is_name(name):
            return None
        return Label(name, len(indent.expandtabs()), blank is not None, row_end is not None)

    found = [(label, *span) for groups, span in _matches(text, pattern) if (label := label_of(*groups))]
    if not found:
        yield Turn(None, text)
        return
    sure, possible = _classify_labels(Counter(label for label, _, _ in found), any_case)
    current, position = None, 0
    for label, start, end in found:
        if label in sure or (label in possible and (label.after_blank or _follows_an_end(text, start))):
            yield Turn(current, text[position:start])
            current, position = label, end
    yield Turn(current, text[position:])


def is_dialogue(turns: list[Turn], *, is_marked: bool) -> bool:
    """Whether these are people taking turns, rather than prose, a glossary or a log with a few look-alikes.

    Unless `is_marked` says that prose does not resemble these labels, some of the names must recur.
    """
    speeches = [(label.name, body.strip()) for label, body in turns if label and body.strip()]
    if len(speeches) < 2:
        return False
    openings = [body.partition("\n\n")[0].rstrip() for _, body in speeches]

    def share(has_trait: Callable[[str], bool]) -> float:
        return sum(map(has_trait, openings)) / len(openings)

    text = "\n".join(body for _, body in turns)
    passages = sum(1 for _ in paragraphs(text, Wrapping.of(text)))
    counts = Counter(name.casefold() for name, _ in speeches)
    if sum(counts[day] for day in WEEKDAYS) > 0.7 * len(speeches):  # a diary; "Friday" alone may be a character
        return False
    recurring = [count for count in counts.values() if count > 1]
    if len(recurring) < 2:  # a short exchange or a monologue, so allow little other text
        is_brief = len(text) < 80 * len(speeches)
        is_talk = share(is_personal) >= 0.3 or (is_brief and share(_is_sentence) >= 0.6)
        is_alone = passages <= 1.2 * len(speeches) + 2 and len(counts) <= _LARGEST_SHORT_CAST
        is_named = all(is_capitalised(name) or " " not in name for name, _ in speeches)
        return is_talk and is_alone and (bool(recurring) or (is_marked and is_named and len(text) < 4000))
    is_dense = len(speeches) >= 0.2 * passages or len(text) <= 400 * len(speeches)
    is_talk = share(is_personal) >= 0.15 or share(is_finished) >= 0.5 or share(_is_only_words) >= 0.7
    return is_dense and is_talk and sum(recurring) >= 0.5 * len(speeches)


def _matches(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[tuple[str, ...], tuple[int, int]]]:
    """Yield each label's groups and span. The pattern needs a line break, so the first row is matched on a copy."""
    head = "\n\n" + text[:_LONGEST_LABEL]
    position = 0
    if (first := pattern.search(head)) and first.start() <= 2:
        position = first.end() - 2
        yield first.groups(), (0, position)
    for match in pattern.finditer(text, position):
        yield match.groups(), match.span()


def _is_sentence(text: str) -> bool:
    return is_finished(text) and not text[0].islower()


def _is_only_words(text: str) -> bool:
    return text.replace(" ", "").isalpha()


def _classify_labels(counts: Counter[Label], any_case: bool) -> tuple[set[Label], set[Label]]:
    """Return the labels that follow the file's style, and those that do not but may still name a speaker."""
    names: Counter[str] = Counter()
    for label, count in counts.items():
        names[label.name] += count
    # Learn the style from recurring names only, since one-off look-alikes would distort it.
    models = Counter({label: count for label, count in counts.items() if names[label.name] > 1}) or counts

    def usual(trait: Callable[[Label], int]) -> int | None:
        values: Counter[int] = Counter()
        for label, count in models.items():
            values[trait(label)] += count
        return next((value for value, count in values.items() if count >= _USUAL * models.total()), None)

    upper = usual(lambda label: is_in_capitals(label.name))
    capitalised = usual(lambda label: is_capitalised(label.name))
    after_blank = usual(lambda label: label.after_blank)
    alone = usual(lambda label: label.alone)
    indent = usual(lambda label: min(label.indent, _CENTRED))

    def is_placed(label: Label) -> bool:
        return (label.after_blank or not after_blank) and alone in (None, label.alone)

    def is_named(label: Label) -> bool:
        if is_in_capitals(label.name) or (alone and after_blank and len(label.name.split()) <= 3):
            return True
        if is_capitalised(label.name):
            return any_case or not upper or names[label.name] > 2
        words = len(label.name.split())
        return (names[label.name] > 2 and words <= 3) or (not capitalised and words <= 2)

    placed = set(filter(is_named, filter(is_placed, counts)))
    sure = {label for label in placed if indent in (None, min(label.indent, _CENTRED))}
    cast = {label.name.casefold() for label in sure}
    possible = {label for label in placed if is_in_capitals(label.name)} | {
        label
        for label in counts
        if label.name.casefold() in cast and (indent is None or min(label.indent, _CENTRED) == indent)
    }
    return sure, possible


def _follows_an_end(text: str, position: int) -> bool:
    before = text[max(0, position - 20) : position].rstrip()
    return is_finished(before) or before.endswith((")", "]", "-", "—"))
