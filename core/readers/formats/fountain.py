"""Fountain screenplays (fountain.io): a line for each speech, dual dialogue and `@forced` names included.

Dropped: the title page, scene headings, action, transitions, (parentheticals), /* boneyards */, [[notes]],
sections, synopses and emphasis marks.
"""

import re
from collections.abc import Iterator

from core.lines import Line
from core.readers.dialogue.cast import bare_name
from core.readers.dialogue.directions import without_asides
from core.readers.dialogue.names import SLUG
from core.readers.layout import sample
from core.readers.reading import Reading

NAME = "fountain"
LABEL = "Fountain screenplay"

_TITLE_PAGE = re.compile(
    r"\s*+(?i:title|credit|authors?|source|draft date|contact):.*+\n(?:(?:[\w ]{1,30}:|\t|   ).*+\n)*+"
)
# Fountain-only markup. A screenplay without any is read like any other with its names flush left.
_MARKUP = re.compile(r"^(?:@\w.*|.{1,60} \^|\.[A-Z]{2}.*|>.*<|> ?[A-Z ]+[.:]|\[\[.*\]\]|/\*.*) *$", re.MULTILINE)
_SCENE = re.compile(rf"^(?:{SLUG})", re.MULTILINE)
_HIDDEN = re.compile(r"/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z)|\[\[[^\[\]]*+\]\]")
_BREAK = re.compile(r"\n(?:(?!  \n)[^\S\n]*+\n)++")  # a row of two spaces keeps a speech going
_EMPHASIS = re.compile(r"\\([*_])|(?<!\S)[*_]++(?=\S)|(?<=[^\s*_])[*_]++(?!\w)|^[ \t]*+~", re.MULTILINE)


def recognises(text: str) -> bool:
    excerpt = sample(text)
    if not _TITLE_PAGE.match(text[:4000]) and not _MARKUP.search(excerpt):
        return False
    blocks = _BREAK.split(excerpt)
    names = [name for name in map(_speaker, blocks) if name]
    has_scenes = _SCENE.search(excerpt) is not None
    if sum(block.startswith(" " * 10) for block in blocks) > len(blocks) / 4:
        return False  # laid out for the page, where indents tell more than Fountain's rules do
    if has_scenes:
        return len(blocks) < 20 or len(names) >= len(blocks) / 8
    return len(names) >= max(2, len(blocks) / 3) and (len(set(names)) < len(names) or len(blocks) < 6)


def read(text: str, reading: Reading) -> Iterator[Line]:
    return without_asides(_speeches(text, reading), reading)


def _speeches(text: str, reading: Reading) -> Iterator[Line]:
    title_page = _TITLE_PAGE.match(text)
    text, hidden = _HIDDEN.subn("", text[title_page.end() :] if title_page else text)
    if hidden:
        reading.skipped["notes and boneyards"] += hidden
    for block in _BREAK.split(text):
        if name := _speaker(block):
            yield Line(_EMPHASIS.sub(r"\1", block.strip().partition("\n")[2]), name)
        elif block.strip():
            reading.skipped["scene headings and action"] += 1


def _speaker(block: str) -> str | None:
    cue, _, speech = block.strip().partition("\n")
    if not speech or len(cue) > 100:
        return None
    name = bare_name(cue)
    if name.startswith("@"):
        return name[1:]
    is_cue = name.isupper() and name[0].isalnum() and not _SCENE.match(name) and not cue.rstrip().endswith(":")
    return name if is_cue else None
