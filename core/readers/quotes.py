"""Keeps quotation marks paired when a paragraph is split into sentences."""

import re
from collections.abc import Iterable, Iterator

from core.readers.layout import join_rows

_LONGEST_QUOTATION = 240
_MARK = re.compile(
    r"""["“”„«»「」『』‘’']"""
    r"""(?:(?<!['‘’])"""
    r"""|(?<![\w.,!?].)(?<=['‘])(?![Tt](?:is|was|were|will)\b|em\b)(?=[^\W\d])(?P<opens>)"""
    r"""|(?<=\S['’])(?!\w)(?P<closes>))"""
)
_WHOLE_QUOTATION = re.compile(r'["“„«「]([^"“”„«»「」]++)["”“»」]')
# Languages disagree about which mark of a pair opens, so a mark closes if one of its family is open.
_FAMILIES = {mark: family for family in ('"“”„', "«»", "「」", "『』", "‘’'") for mark in family}


def with_paired_quotes(sentences: Iterable[str]) -> Iterator[str]:
    """Keep a short quotation's sentences together. A long one is cut, and loses its marks."""
    held = ""
    opened: dict[str, int | None] = {}  # each open mark's offset in `held`; None once the mark has been dropped
    for sentence in sentences:
        held = join_rows([held, sentence]) if held else sentence
        strays = []
        for mark in _MARK.finditer(held, len(held) - len(sentence)):
            family = _FAMILIES[mark[0]]
            if family in opened and mark["opens"] is None:
                if opened.pop(family) is None:
                    strays.append(mark.start())
            elif mark["closes"] is None and not held[mark.start() - 1 : mark.start()].isdigit():
                opened[family] = mark.start()
        if not opened and not strays:
            yield held
            held = ""
        elif strays or len(held) > _LONGEST_QUOTATION or None in opened.values():
            yield _without(held, [*strays, *opened.values()])
            held, opened = "", dict.fromkeys(opened)
    if held:
        yield _without(held, opened.values())


def _without(text: str, positions: Iterable[int | None]) -> str:
    for position in sorted((position for position in positions if position is not None), reverse=True):
        text = text[:position] + text[position + 1 :]
    return text


def unquoted(text: str) -> str:
    """Remove the marks from a text that is one quotation and nothing else."""
    match = _WHOLE_QUOTATION.fullmatch(text)
    return match[1] if match else text
