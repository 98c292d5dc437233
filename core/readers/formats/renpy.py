"""Ren'Py visual novels: a line for each say statement, under the name that `define` gives its character.

Dropped: code, narration, a menu's choices, and text tags such as {i} and {w=0.5}.
"""

import re
from collections.abc import Iterator

from core.lines import Line
from core.readers.layout import sample
from core.readers.reading import Reading

NAME = "renpy"
LABEL = "Ren'Py script"

_STRING = r'''(?:"""(?:[^"]|"(?!""))*+"""|"(?:[^"\\]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')'''
_CHARACTER = re.compile(
    rf"^ *+(?:define|\$|default) ++(?:character\.)?(\w++) *+= *+\w*Character\(\s*+(?:name ?= ?)?(?:_\()?u?({_STRING})?",
    re.MULTILINE,
)
_SAY = re.compile(
    rf"^[ \t]*+(?:(?P<who>[^\W\d]\w*+)(?: [\w@-]++)*+ ++|(?P<name>{_STRING}) ++)?(?P<said>{_STRING})(?! *+[:,=\])])",
    re.MULTILINE,
)
_STATEMENT = re.compile(
    r"^ *+(?:label [\w.]++(?:\(.*\))?:|define \w++ = \w*Character\(|menu:"
    r"|translate \w++ \w++:|screen \w++\(.*\):|init (?:-?\d++ )?python:|define (?:gui|config)\.\w++ =)"
    r"|^ {4,}+(?:scene|show|hide|jump) \w[\w ]*+$",
    re.MULTILINE,
)
_NOT_CHARACTERS = frozenset(
    """
    play queue stop voice show scene hide image add text textbutton label style style_prefix font color background id
    action call jump return if elif use key idle hover old new narrator centered window at with tag size import print
    """.split()  # noqa: SIM905
)
_NOT_STORY = re.compile(
    r"^( *+)(?:screen|style|init|python|transform|image|layeredimage|define|default)\b.*+(?:\n(?:\1[ \t].*+| *+$))*+",
    re.MULTILINE,
)
_TAG = re.compile(r"(?<!\{)\{[^{}]*+\}")
_VARIABLE = re.compile(r",? ?(?<!\[)\[[\w.!]++\]")
_ESCAPE = re.compile(r"\\(.)")


def recognises(text: str) -> bool:
    excerpt = sample(text)
    return '"' in excerpt and len(_STATEMENT.findall(excerpt)) >= 2


def read(text: str, reading: Reading) -> Iterator[Line]:
    names = {variable: _words(name) for variable, name in _CHARACTER.findall(text) if _words(name)}
    reading.full_names |= names  # a game often defines its characters in a file of their own
    speaker = None
    for say in _SAY.finditer(_NOT_STORY.sub("", text)):
        who = say["who"]
        if who in _NOT_CHARACTERS and who not in names:
            continue
        if who != "extend":  # which goes on with the last speaker
            speaker = _words(say["name"]) if say["name"] else names.get(who) or who
        if speaker:
            yield Line(_words(say["said"], is_speech=True), speaker)
        else:
            reading.skipped["narration"] += 1


def _words(literal: str, *, is_speech: bool = False) -> str:
    text = literal[3:-3] if literal.startswith('"""') else literal[1:-1]
    text = _ESCAPE.sub(lambda escape: " " if escape[1] == "n" else escape[1], _VARIABLE.sub("", _TAG.sub("", text)))
    is_quoted = is_speech and text.count('"') == 2 and text[0] == text[-1] == '"'
    return text[1:-1] if is_quoted else text
