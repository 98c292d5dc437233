"""Screenplays, with a name above each speech: a line for each speech.

The names may be centred or flush left, and two speeches may stand side by side. A speech that a page break
cuts is joined again. Dropped: the title page, scene headings and numbers, transitions, action,
(parentheticals), page numbers, revision marks, (MORE) and CONTINUED.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_low

from core.lines import Line
from core.readers.body import body_of, preview
from core.readers.dialogue.cast import bare_name
from core.readers.dialogue.directions import is_aside, without_asides
from core.readers.dialogue.names import SLUG, is_capitalised, is_personal, is_scene_heading, may_be_name
from core.readers.dialogue.scripts import require_speeches
from core.readers.dialogue.turns import Label, Turn, is_dialogue, label_pattern, split_turns
from core.readers.layout import BLANK_ROW, indent, join_rows, sample
from core.readers.reading import Reading
from core.text.sentences import is_finished

NAME = "screenplay"
LABEL = "screenplay"

_WORD = r"""[^\s:：()\[\]{}*"“”<>=|!?;,，。、]{1,25}+"""
_EXTENSIONS = r"(?: {0,3}\([^()\n]{1,40}+\)){0,3}+"
_CUE = label_pattern(
    rf"(?=[^\W_])({_WORD}(?: {{1,2}}{_WORD}){{0,4}}+)(?:(?<![.-])|(?<=[JS]R\.)|(?<=\.[A-Z]\.)){_EXTENSIONS}"
    r"(?=[^\S\n]*+\n)"
)
_CAPITALS = rf"[A-Z][A-Z\d.'’#-]{{1,20}}+(?: [A-Z\d.'’#-]{{1,20}}+){{0,2}}+{_EXTENSIONS}"
_SIDE_BY_SIDE = re.compile(rf"\n( *+{_CAPITALS}) {{6,}}+({_CAPITALS}) *+((?:\n *+\S.*+){{1,40}}+)")
# Some editions of plays put the name above a speech in verse, but two spaces before one in prose.
_RUN_IN = re.compile(r"(?:\A|\n\n)([A-Z]{2}[A-Z/]*+(?: [A-Z]++)*+)(?:, \[[^\[\]]{1,200}+\]\s++|  (?=[^\s\d(]))")
_GUTTER = re.compile(r"\S+(?: {1,2}\S+)*+")
_REVISION_MARK = re.compile(r"\*(?<=  \*)\** *+$", re.MULTILINE)
_PAGE_MARK = re.compile(r"\d{1,3}[A-Z]?\.?|\(?(?:MORE|CONTINUED)\)?:?(?: \(\d+\))?")
_SCENE = re.compile(rf"^ *+(?:\d+[A-Z]? ++)?{SLUG}", re.MULTILINE)
_BYLINE = re.compile(r"\s*+(?:by|(?i:(?:written|screenplay|story|teleplay|created) by))\b(?![^\n]*[?!.]\n)")
_COLON_LABEL = re.compile(r"\s*+[A-Z][A-Z ]{1,30}+: ")
_PARENTHETICAL = re.compile(r"\n *+\([^()]*+\) *+(?=\n *+\S)|\n *+\n\s*+\([^()]*+\) *+(?=\n)")
_INDENT_GAP = 4  # columns of indent or width that tell one kind of row from another


@dataclass(frozen=True)
class _Layout:
    centred: bool  # names stand to the right of their speeches
    inset: bool  # speeches stand to the right of the action
    spaced: bool  # a blank row follows each name
    width: int | None  # the speeches' width, if nothing else tells them from the action

    @classmethod
    def of(cls, text: str) -> "_Layout":
        turns = [(label, body) for label, body in split_turns(text, _CUE, _is_name) if label and body.strip()]
        if not turns:
            return cls(centred=False, inset=False, spaced=False, width=None)
        openings = [_opening(body) for _, body in turns]
        margin = median_low(map(indent, openings))
        rows = [row for row in text.split("\n") if row.strip() and not row.isupper()]
        inset = sum(indent(row) <= margin - _INDENT_GAP for row in rows) > 0.03 * len(rows)
        is_packed = sum(label.after_blank for label, _ in turns) < len(turns) / 2
        widths = sorted(len(row.strip()) for row in openings)
        width = widths[len(widths) * 9 // 10] + _INDENT_GAP
        return cls(
            centred=median_low(label.indent for label, _ in turns) >= margin + 2,
            inset=inset,
            spaced=sum(bool(BLANK_ROW.match(body)) for _, body in turns) > len(turns) / 2,
            width=width if is_packed and not inset and width < 50 else None,
        )

    def is_cue(self, label: Label, body: str) -> bool:
        """Whether a label introduces a speech, rather than being a title or a shot in capitals."""
        if _BYLINE.match(body) or _COLON_LABEL.match(body):
            return False
        if self.centred:
            return label.indent > indent(_opening(body))
        return self.spaced or not BLANK_ROW.match(body)


def recognises(text: str) -> bool:
    text = _normalised(preview(text))
    layout = _Layout.of(text)
    turns = [
        Turn(label if label and layout.is_cue(label, body) else None, body)
        for label, body in split_turns(text, _CUE, _is_name)
    ]
    has_cues = sum(label is not None for label, _ in turns) >= max(1, len(text) / 1500)
    return has_cues and (
        _SCENE.search(text) is not None or is_dialogue(turns, is_marked=layout.centred or _are_brief(turns))
    )


def read(text: str, reading: Reading) -> Iterator[Line]:
    lines = _speeches(_normalised(body_of(text, reading)), reading)
    return without_asides(require_speeches(lines, "a screenplay's, with the name on the row above"), reading)


def _are_brief(turns: list[Turn]) -> bool:
    """Whether each name is one word in capitals above a row or two, unlike a poem's title."""
    return all(
        label.name.isupper() and " " not in label.name and body.strip().count("\n") < 2
        for label, body in turns
        if label
    )


def _normalised(text: str) -> str:
    """Move every name above its speech, expand tabs and remove revision marks."""
    text = _REVISION_MARK.sub("", _RUN_IN.sub(r"\n\n\1\n", text).expandtabs())
    return _SIDE_BY_SIDE.sub(_stack_columns, text)


def _is_name(label: str) -> bool:
    return may_be_name(label) and is_capitalised(label) and not is_scene_heading(label)


def _opening(body: str) -> str:
    """Return a speech's first row of words, skipping a parenthetical, which has an indent of its own."""
    parenthetical = _PARENTHETICAL.match(body)
    rows = body[parenthetical.end() if parenthetical else 0 :][:2000].split("\n")
    return next((row for row in rows if row.strip()), "")


def _speeches(text: str, reading: Reading) -> list[Line]:
    layout = _Layout.of(sample(text))
    lines: list[Line] = []
    interrupted = None
    for label, body in split_turns(text, _CUE, _is_name):
        speech, rest = _split_speech(body, layout) if label and layout.is_cue(label, body) else ("", body)
        if rest.strip():
            reading.skipped["scene headings and action"] += 1
        if label and speech:
            name = bare_name(label.name)
            if name == interrupted:
                lines[-1].text += f" {speech}"
            else:
                lines.append(Line(speech, name))
            interrupted = name if "(MORE)" in body else None
    return lines


def _split_speech(body: str, layout: _Layout) -> tuple[str, str]:
    """Split the text under a name into the speech and whatever follows it."""
    margin = indent(_opening(body))
    spoken: list[str] = []
    rows = body.split("\n")
    after_blank, has_words = False, False
    for number, raw in enumerate(rows):
        row = raw.strip()
        if not row or (_PAGE_MARK.fullmatch(row) and (has_words or not row[0].isdigit())):
            after_blank = after_blank or not row
            continue
        if has_words and _ends_speech(raw, spoken[-1], after_blank, margin, layout):
            return join_rows(spoken), "\n".join(rows[number:])
        spoken.append(row)
        after_blank, has_words = False, has_words or not (layout.spaced and is_aside(row))
    return join_rows(spoken), ""


def _ends_speech(raw: str, above: str, after_blank: bool, margin: int, layout: _Layout) -> bool:
    row = raw.strip()
    if above.rfind("(") > above.rfind(")") and ")" in row:  # inside a parenthetical
        return False
    if layout.inset:
        if indent(raw) <= margin - _INDENT_GAP:
            return True
        is_aligned = indent(raw) < margin + _INDENT_GAP
        # Past a blank row, the indent alone is not enough: typists leave action in the speeches' column.
        is_cut = layout.spaced if above.endswith(")") else not is_finished(above)
        goes_on = row.startswith("(") or (is_aligned and (is_cut or is_personal(row)))
        return after_blank and not goes_on
    if after_blank:
        is_cut = row[0].islower() and not is_finished(above)
        return not (is_cut or (layout.spaced and (is_aside(row) or is_aside(above))))
    is_wide = layout.width is not None and len(row) > layout.width
    return is_wide or (row.isupper() and is_scene_heading(row) and not is_finished(row))


def _stack_columns(match: re.Match[str]) -> str:
    """Rewrite two side-by-side speeches as consecutive ones."""
    if not _is_name(bare_name(match[1].strip())) or not _is_name(bare_name(match[2])):
        return match[0]
    middle = (indent(match[1]) + match.start(2) - match.start(1)) // 2
    columns: tuple[list[str], list[str]] = ([match[1].strip()], [match[2]])
    for row in match[3].split("\n"):
        for part in _GUTTER.finditer(row):
            columns[part.start() > middle].append(part[0])
    margin = " " * max(indent(match[1]), 2 * _INDENT_GAP)
    return "".join(f"\n{margin * 2}" + f"\n{margin}".join(column) + "\n" for column in columns)
