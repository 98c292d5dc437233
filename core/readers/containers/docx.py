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
_MOST_BLANKS = 50  # consecutive empty paragraphs to keep: about one page

Formatting = dict[str, str]  # a paragraph's formatting: {"ind.left": "1440", "jc.val": "center"}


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
        self._own: dict[str, Formatting] = {}
        self._bases: dict[str, str] = {}
        self._style = ""

    def opened(self, tag: str, attributes: xml.Attributes) -> None:
        if self.path[-1] == "style":
            xml.check_count(len(self._own))
            self._style = attributes.get(f"{_W}styleId", "")
            self._own[self._style] = {}
        elif self.path[-2:] == ["style", "basedOn"]:
            self._bases[self._style] = attributes.get(_VALUE, "")
        elif self.path[-3:-2] == ["style"]:
            self._own[self._style] |= _formatting(self.path[-1], attributes)

    def inherited(self) -> dict[str, Formatting]:
        """Return each style's formatting, including what it inherits from its base styles."""
        resolved: dict[str, Formatting] = {}
        for name in filter(None, self._own):
            resolved[name], base = {}, name
            for _ in range(_LONGEST_STYLE_CHAIN):
                resolved[name] = self._own[base] | resolved[name]
                if not (base := self._bases.get(base, "")) or base not in self._own:
                    break
        return resolved


@dataclass(slots=True)
class _Paragraph:
    text: io.StringIO = field(default_factory=io.StringIO)
    formatting: Formatting = field(default_factory=dict)
    inner: list[str] = field(default_factory=list)  # the paragraphs of its text boxes, which follow it


class _Body(xml.Handler):
    def __init__(self, styles: Mapping[str, Formatting]) -> None:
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
            self._open[-1].formatting |= _formatting(self.path[-1], attributes)

    def data(self, text: str) -> None:
        if self._in_text:
            self._open[-1].text.write(text)

    def closed(self, tag: str) -> None:
        self._in_text = False
        if tag != _PARAGRAPH:
            return
        paragraph = self._open.pop()
        text, formatting = paragraph.text.getvalue(), paragraph.formatting
        self._blanks = 0 if text.strip() else self._blanks + 1
        finished = self._open[-1].inner if self._open else self.paragraphs
        if self._blanks <= _MOST_BLANKS:
            finished.append(_laid_out(text, self._styles.get(formatting.get("pStyle.val", ""), {}) | formatting))
        finished += paragraph.inner


def _laid_out(text: str, formatting: Formatting) -> str:
    if formatting.get("caps.val", "0") not in ("0", "false"):
        text = text.upper()
    indent = " " * _indent(text, formatting)
    return indent + re.sub(r"\n(?!\n)", "\n" + indent, text) if indent else text


def _indent(text: str, formatting: Formatting) -> int:
    if formatting.get("jc.val") == "center":
        return (_PAGE_COLUMNS - len(text)) // 2
    twips = formatting.get("ind.left") or formatting.get("ind.start") or "0"
    return min(int(twips) // _TWIPS_PER_COLUMN, _PAGE_COLUMNS) if twips.isdecimal() else 0


def _formatting(setting: str, attributes: xml.Attributes) -> Formatting:
    values = attributes or {_VALUE: "1"}  # a toggle without attributes is on
    return {f"{setting}.{key}": values[_W + key] for key in _SETTINGS.get(setting, ()) if _W + key in values}
