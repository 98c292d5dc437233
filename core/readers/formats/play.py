"""Stage plays, `Name.  text`: a line for each speech.

The label may be indented, in capitals or italics, on a row of its own, or followed by a tab. A shortened one
("Ham.") becomes the name under which the character entered. Dropped: Project Gutenberg's notices, lists of
characters, act and scene headings, entrances, exits and [directions]. Words in round brackets are dropped
too, unless the play keeps square ones for its directions. Poems and long prefaces in the same file are kept
as prose, without a speaker.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from core.lines import Line
from core.readers.body import body_of, preview
from core.readers.dialogue.directions import without_asides
from core.readers.dialogue.entrances import StageCast
from core.readers.dialogue.names import is_capitalised, is_personal, may_be_name
from core.readers.dialogue.scripts import require_speeches, unspoken
from core.readers.dialogue.turns import Label, is_dialogue, label_pattern, split_turns
from core.readers.layout import BLANK_ROW, indent
from core.readers.reading import Reading

NAME = "play"
LABEL = "play"

_WORD = r"(?![a-z])[^\W\d_][\w'’-]{0,24}+"
_TITLES = r"(?i:mrs?|ms?|dr|st|mme|mlle|rev|prof|pres|sen|gov|rep|gen|col|lt|sgt|det)"
_TITLE = rf"(?=\w{{1,4}}+\. )(?:\d|{_TITLES})\. |\d\w{{0,2}} "
_LABEL = label_pattern(
    rf"((?:{_TITLE})?{_WORD}(?:,? (?:{_WORD}|of|the|and|de|von|&|\d\d?)){{0,4}}+)"
    r"(?: ?[(\[][^()\[\]]{1,200}+[)\]]|(?<=[A-Z]{2}), [a-zà][^.\n]{1,60}+(?=\.\n))?"  # how it is said
    r"(?:\.(?: ?(?:--|[—–])|(?=\s)|(?<=[A-Z]{3}\.)(?=[A-Z][a-z]))"
    r"|(?:\t|(?<=[A-Z]{2})  |(?<=\]) (?<!\.\] ))(?! *+\d++:))"  # without a stop, unless a time follows
)
# Words that often make a whole sentence, and titles that a name follows.
_NOT_NAMES = re.compile(
    r"(?i:yes|no|oh?|ah|ay|aye|nay|well|ok(?:ay)?|right|all right|alright|so|now|good|great|sure|yeah|thanks"
    r"|hello|hi|sorry|please|maybe|exactly|indeed|nothing|never|really|fine|true|wait|what|why|ja|nein|oui"
    rf"|non|sí|curtain|finis|flourish|(?:exit|exeunt|enter|re-enter)\b.*)|{_TITLES}|.+ (?:Mrs?|Dr)|[B-PR-Z]|VI"
)
_HEADING = re.compile(
    r"\n[ \t]*+(?:(?:ACT|SCENE|Act|Scene|ACTE|SCÈNE|ACTO|ESCENA)"
    r"(?:[ _]++(?:[\dIVX]+|[A-Z]\w+)\b|[.:]| *+(?=\n))"
    r"|(?:FIRST|SECOND|THIRD|FOURTH|FIFTH) ACT"
    r"|(?:Erst|Zweit|Dritt|Viert|Fünft)er? (?:Akt|Aufzug|Auftritt|Szene)"
    r"|(?:THE END|FINIS|CURTAIN|ACT DROP|TABLEAU)\.? *+(?=\n|\Z))"
)
_MOVEMENT = r"(?:Exit|Exeunt|Enter|Re-enter|Manet|Flourish|Alarums?|Sennet)\b"
_DIRECTION = re.compile(
    r"\n[^\S\n]*+<?(?:Exit\b|Exeunt\b|Re-enter\b|Enter (?=[A-Z]|an? |the [A-Z])).*"  # on a row of its own
    rf"|\n {{6,}}+{_MOVEMENT}.*|\n {{28,}}+[^\[\]\n]*+(?![\[\]])"
    r"| (?<=\S ) {3,}+(?=[A-Z<])[^\[\]\n]*+(?![\[\]])"  # at the right margin
    r"| (?<=[.!?'-] ) {0,2}+<?Ex(?:it|eunt)\b.*"
)
_LONGEST_SPEECH = 10_000  # characters; more text without a label is a story that is bound with the play
_STAGE_WORD = re.compile(rf"{_MOVEMENT}|[A-Z]{{4}}")


def recognises(text: str) -> bool:
    text = preview(text)
    turns = list(split_turns(text, _LABEL, _is_name))
    # "Coffee. I need it." starts like a speech, so only capitals or a second space mark a label for certain.
    is_marked = all(label.name.isupper() or f"{label.name}.  " in text for label, _ in turns if label)
    # In wrapped prose, the last word of a sentence now and then opens a row.
    mid_sentence = sum(
        before.body.rstrip()[-1:].isalnum() for before, (label, _) in pairwise(turns) if label and not label.after_blank
    )
    return mid_sentence <= len(turns) / 3 and is_dialogue(turns, is_marked=is_marked)


def read(text: str, reading: Reading) -> Iterator[Line]:
    text = body_of(text, reading)
    lines = require_speeches(_speeches(text, reading), "`Name.  Hello`")
    return without_asides(lines, reading, square_only=text.count("[") > 4 * text.count("("))


def _is_name(label: str) -> bool:
    return may_be_name(label) and is_capitalised(label) and not _NOT_NAMES.fullmatch(label)


def _speeches(text: str, reading: Reading) -> Iterator[Line]:
    cast = StageCast()
    for label, body in split_turns(text, _LABEL, _is_name):
        if label is None:
            cast.note_entrances(body)
            yield from unspoken(body, reading)
            continue
        speaker = cast.full_name(label.name)
        cast.note_entrances(body)
        between_scenes = ""
        if heading := _HEADING.search(body, 0, _LONGEST_SPEECH) or (
            len(body) > _LONGEST_SPEECH and BLANK_ROW.search(body)
        ):
            body, between_scenes = body[: heading.start()], body[heading.start() :]
        if speech := _spoken(label, body, reading):
            yield Line(speech, speaker)
        if between_scenes:
            yield from unspoken(between_scenes, reading)


def _spoken(label: Label, body: str, reading: Reading) -> str:
    first, *later = BLANK_ROW.split(body.strip())
    if later:
        kept = [block for block in later if _goes_on(label, block)]
        if len(kept) < len(later):
            reading.skipped["stage directions"] += len(later) - len(kept)
        first = "\n".join([first, *kept])
    if "      " in first or "Ex" in first or "nter " in first:
        first, count = _DIRECTION.subn("", first)
        if count:
            reading.skipped["stage directions"] += count
    return first


def _goes_on(label: Label, block: str) -> bool:
    """Whether a paragraph without a label belongs to the speech above it."""
    if "[" in block or "]" in block or block.lstrip().startswith("("):
        return not re.match(rf"\s*+{_MOVEMENT}", block)  # brackets are dropped later, in pairs
    if _STAGE_WORD.search(block):
        return False
    hangs = 0 < indent(block) - label.indent <= 4
    is_song = indent(block) > 4 and block.count("\n") > 2
    return hangs or is_song or is_personal(block)
