"""Word documents, with each paragraph indented in spaces as it is on the page."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from core.readers.containers import xml
from core.readers.containers.entry import UploadEntry
from core.readers.containers.paragraphs import joined
from core.readers.unreadable import reporting_damage

_MAIN_PART = re.compile(r"word/document\d*\.xml")
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_PARAGRAPH, _TEXT, _BREAK, _VALUE = f"{_W}p", f"{_W}t", f"{_W}br", f"{_W}val"
_CHARACTERS = {f"{_W}cr": "\n", _BREAK: "\n", f"{_W}tab": "\t", f"{_W}ptab": "\t", f"{_W}noBreakHyphen": "-"}
_SETTINGS = {"ind": ("left", "start"), "jc": ("val",), "caps": ("val",), "pStyle": ("val",)}
_TWIPS_PER_COLUMN = 144  # a screenplay's 12-point Courier
_PAGE_COLUMNS = 60
_LONGEST_STYLE_CHAIN = 10
_MOST_BLANKS = 50  # empty paragraphs in a row that are kept: a page of them

Look = dict[str, str]  # how a paragraph is set: {"ind.left": "1440", "jc.val": "center"}


def main_part(members: Mapping[str, UploadEntry]) -> UploadEntry | None:
    return next((file for name, file in members.items() if _MAIN_PART.fullmatch(name)), None)


def text_of(document: UploadEntry, members: Mapping[str, UploadEntry]) -> str:
    with reporting_damage():
        styles = _Styles()
        if sheet := members.get("word/styles.xml"):
            styles.parse(sheet)
        body = _Body(styles.inherited())
        body.parse(document)
    return joined(body.paragraphs)


class _Styles(xml.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._looks: dict[str, Look] = {}
        self._bases: dict[str, str] = {}
        self._style = ""

    def opened(self, tag: str, attributes: xml.Attributes) -> None:
        if self.path[-1] == "style":
            xml.check_count(len(self._looks))
            self._style = attributes.get(f"{_W}styleId", "")
            self._looks[self._style] = {}
        elif self.path[-2:] == ["style", "basedOn"]:
            self._bases[self._style] = attributes.get(_VALUE, "")
        elif self.path[-3:-2] == ["style"]:
            self._looks[self._style] |= _look(self.path[-1], attributes)

    def inherited(self) -> dict[str, Look]:
        """Each style's look, with what it takes from the styles that it is based on."""
        looks: dict[str, Look] = {}
        for name in filter(None, self._looks):
            looks[name], base = {}, name
            for _ in range(_LONGEST_STYLE_CHAIN):
                looks[name] = self._looks[base] | looks[name]
                if not (base := self._bases.get(base, "")) or base not in self._looks:
                    break
        return looks


@dataclass(slots=True)
class _Paragraph:
    text: io.StringIO = field(default_factory=io.StringIO)
    look: Look = field(default_factory=dict)
    inner: list[str] = field(default_factory=list)  # the paragraphs of its text boxes, which follow it


class _Body(xml.Handler):
    def __init__(self, styles: Mapping[str, Look]) -> None:
        super().__init__()
        self.paragraphs: list[str] = []
        self._styles = styles
        self._open: list[_Paragraph] = []
        self._in_text = False
        self._blanks = 0

    def opened(self, tag: str, attributes: xml.Attributes) -> None:
        if tag == _PARAGRAPH:
            self._open.append(_Paragraph())
        elif not self._open:
            return
        elif self.path[-2] == "r":
            self._in_text = tag == _TEXT
            if tag in _CHARACTERS and attributes.get(f"{_W}type") not in ("page", "column"):
                self._open[-1].text.write(_CHARACTERS[tag])
        elif self.path[-1] in _SETTINGS and self.path[-3] == "p":
            self._open[-1].look |= _look(self.path[-1], attributes)

    def data(self, text: str) -> None:
        if self._in_text:
            self._open[-1].text.write(text)

    def closed(self, tag: str) -> None:
        self._in_text = False
        if tag != _PARAGRAPH:
            return
        paragraph = self._open.pop()
        text, look = paragraph.text.getvalue(), paragraph.look
        self._blanks = 0 if text.strip() else self._blanks + 1
        finished = self._open[-1].inner if self._open else self.paragraphs
        if self._blanks <= _MOST_BLANKS:
            finished.append(_laid_out(text, self._styles.get(look.get("pStyle.val", ""), {}) | look))
        finished += paragraph.inner


def _laid_out(text: str, look: Look) -> str:
    if look.get("caps.val", "0") not in ("0", "false"):
        text = text.upper()
    indent = " " * _indent(text, look)
    return indent + re.sub(r"\n(?!\n)", "\n" + indent, text) if indent else text


def _indent(text: str, look: Look) -> int:
    if look.get("jc.val") == "center":
        return (_PAGE_COLUMNS - len(text)) // 2
    twips = look.get("ind.left") or look.get("ind.start") or "0"
    return min(int(twips) // _TWIPS_PER_COLUMN, _PAGE_COLUMNS) if twips.isdecimal() else 0


def _look(setting: str, attributes: xml.Attributes) -> Look:
    values = attributes or {_VALUE: "1"}  # a switch that is merely named is on
    return {f"{setting}.{key}": values[_W + key] for key in _SETTINGS.get(setting, ()) if _W + key in values}
