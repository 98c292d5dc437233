"""A chat saved as a web page. Only markup delimits its senders and timestamps, so plain text would lose them."""

import re
from collections.abc import Mapping
from typing import Any

from core.readers.containers.entry import UploadEntry
from core.readers.decoding import decode
from core.readers.formats.chats import log
from core.readers.formats.chats.stamps import HINT, whole_stamp
from core.readers.unreadable import reporting_damage

_UNSEEN = frozenset(("title", "script", "style", "noscript", "template", "svg", "nav", "button", "th"))
_INSIDE_A_TEXT = frozenset(("i", "em", "u", "s", "code", "wbr", "mark"))
_END_TAG = re.compile(r"^\s*+<[^<>]++>\s*+<|</(?:p|div|td|li|body)>")
_OPENING = re.compile(rb"[\s\x00\xef\xbb\xbf\xfe\xff]*+<")


def chat_in(file: UploadEntry) -> str | None:
    """Return the page as a chat log with one row for each element, or None if it is not a chat."""
    if not _OPENING.match(file.head()):
        return None
    markup = decode(file.read())
    if not (_END_TAG.search(markup) and HINT.search(markup)):  # an IRC log opens with "<" too
        return None
    from lxml import etree

    target: Any = _Rows()
    with reporting_damage():
        parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
        parser.feed(markup.encode())
        rows = str(parser.close())
    return rows if log.recognises(rows) else None


def _is_of_a_heading(key: str, value: str) -> bool:
    """Whether an attribute has a message's sender, or its date and time, as a tooltip may."""
    if key in ("from", "sender", "author", "datetime"):
        return True
    return bool(HINT.search(value) and (stamp := whole_stamp(value)) and all(stamp))


class _Rows:
    """An lxml parser target that writes one row for each element, without building a tree."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._unseen: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._break(tag)
        if not self._unseen and tag != "meta":
            self._pieces += (f"{value}\n" for key, value in attributes.items() if _is_of_a_heading(key, value))
        if tag in _UNSEEN or (tag == "time" and "datetime" in attributes):  # its text may be "2 hours ago"
            self._unseen.append(tag)

    def end(self, tag: str) -> None:
        if self._unseen[-1:] == [tag]:
            self._unseen.pop()
        self._break(tag)

    def data(self, text: str) -> None:
        if not self._unseen:
            self._pieces.append(text)

    def close(self) -> str:
        return "\n".join(filter(None, (" ".join(row.split()) for row in "".join(self._pieces).split("\n"))))

    def _break(self, tag: str) -> None:
        if tag not in _INSIDE_A_TEXT:
            self._pieces.append("\n")
