"""HTML to text: a paragraph for each block. `<pre>` is kept verbatim, since most online screenplays use it."""

import re
from collections.abc import Mapping
from typing import Any

from lxml import etree

from core.readers.unreadable import reporting_damage

_UNSEEN = frozenset(
    """
    title script style noscript template svg nav footer aside button select textarea rt
    """.split()  # noqa: SIM905
)
_BLOCKS = frozenset(
    """
    p div pre blockquote h1 h2 h3 h4 h5 h6 li dt dd tr table hr section article header figcaption center
    """.split()  # noqa: SIM905
)
_SPACES = re.compile(r"[ \t\r\n\f]+")
# XHTML closes <title/>, but an HTML parser would take the rest of the page as its content.
_SELF_CLOSED = re.compile(r"<(?:title|script|style|textarea)\b[^<>]*+(?<=/)>", re.IGNORECASE)
_BLANK_ROWS = re.compile(r"\n(?: *+\n){2,}")
_DIRECTION = re.compile(r"stage-?_?dir", re.IGNORECASE)
_NAME = re.compile(r"(?![a-z])[^\W\d][\w.,'’& -]{0,50}")
_MOST_NAME_PIECES = 12
_CHUNK_CHARS = 1 << 16


def text_of(markup: str) -> str:
    page = _Page()
    with reporting_damage():
        target: Any = page  # lxml's stubs ask for events in bytes too, which it never sends
        parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
        markup = _SELF_CLOSED.sub("", markup) or " "
        for start in range(0, len(markup), _CHUNK_CHARS):
            parser.feed(markup[start : start + _CHUNK_CHARS].encode())
        parser.close()
    return page.text()


class _Page:
    """An lxml parser target that collects a page's text. It builds no tree, so unclosed tags may nest to any depth."""

    def __init__(self) -> None:
        self._open_pres = 0
        self._unseen = 0
        self._pieces: list[str] = ["\n"]
        self._preformatted: list[str] = []
        self._closers: list[str] = []  # for each open element, the text that ends it
        self._cells = 0  # so far in this row of a table
        self._row_start = 0  # in `_pieces`
        self._in_speech = False  # in the cell after a name

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        is_direction = bool(
            attributes and _DIRECTION.search(f"{attributes.get('epub:type')} {attributes.get('class')}")
        )
        self._closers.append("]" if is_direction else "")
        if tag == "tr":
            self._cells, self._in_speech = 0, False
        self._open_pres += tag == "pre"
        self._unseen += tag in _UNSEEN
        if tag == "br":
            self._add("\n")
        elif tag in _BLOCKS:
            self._break()
        if tag == "tr":
            self._row_start = len(self._pieces)
        elif tag in ("td", "th"):
            self._cells += 1
            if self._cells == 2:
                self._label_row()
        if is_direction:
            self._add("[")

    def end(self, tag: str) -> None:
        self._add(self._closers.pop() if self._closers else "")
        self._in_speech &= tag not in ("tr", "table")
        if tag in _BLOCKS:
            self._break()
        elif tag in ("td", "th"):
            self.data(" ")
        self._open_pres -= tag == "pre"
        self._unseen -= tag in _UNSEEN

    def data(self, text: str) -> None:
        if not self._open_pres:
            text = _SPACES.sub(" ", text)
            if self._pieces[-1].endswith((" ", "\n")):
                text = text.lstrip(" ")
        self._add(text)

    def close(self) -> None:
        pass

    def text(self) -> str:
        # If the page is mostly a script in <pre>, the rest is only the site's navigation.
        is_script = sum(map(len, self._preformatted)) > 0.8 * sum(map(len, self._pieces))
        text = "".join(self._preformatted if is_script else self._pieces).replace("\xa0", " ")
        return _BLANK_ROWS.sub("\n\n", text).strip("\n")

    def _break(self) -> None:
        if self._in_speech:
            self.data(" ")
        else:
            self._add("\n\n")

    def _label_row(self) -> None:
        """If a row's first cell is a name, write it as a transcript would. Plays are often set as tables."""
        name = "".join(self._pieces[self._row_start : self._row_start + _MOST_NAME_PIECES]).strip().rstrip(":.")
        if len(self._pieces) <= self._row_start + _MOST_NAME_PIECES and _NAME.fullmatch(name) and not self._open_pres:
            self._pieces[self._row_start :] = [f"{name}: "]
            self._in_speech = True

    def _add(self, text: str) -> None:
        is_surplus = text.isspace() and self._pieces[-1] == "\n\n" and not self._open_pres
        if text and not self._unseen and not is_surplus:
            self._pieces.append(text)
            if self._open_pres:
                self._preformatted.append(text)
