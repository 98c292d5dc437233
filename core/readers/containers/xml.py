"""XML inside a zip, parsed as it is unpacked, because a tree would take ten times the XML's size in memory."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from core.limits import MB
from core.readers.containers.entry import UploadEntry
from core.readers.unreadable import Unreadable

_DEEPEST = 256
_LONGEST_ELEMENT = 10 * MB  # libxml2 also refuses a longer one, but only after buffering all of it
_MOST_KEPT = 100_000  # styles or chapters

_SCRIPT = re.compile(r"<FinalDraft\b|<(?i:speech|sp)\b[^<>]*+>\s*+<(?i:speaker)\b")

Attributes = Mapping[str, str]


class Handler:
    """Base class for a streaming XML parser. Subclasses override `opened` and `closed` to collect what they need."""

    def __init__(self) -> None:
        self.path = [""]  # the names of the open elements, without their namespaces
        self._buffered = 0  # bytes fed since the last tag, which the parser may be buffering

    def parse(self, file: UploadEntry) -> None:
        from lxml import etree

        target: Any = self  # lxml's stubs ask for events in bytes too, which it never sends
        parser = etree.XMLParser(target=target, resolve_entities=False)
        for chunk in file.chunks():
            self._buffered += len(chunk)
            parser.feed(chunk)
            if self._buffered > _LONGEST_ELEMENT:
                raise Unreadable("has too long a piece of markup; save it as plain text and send that.")
        parser.close()

    def opened(self, tag: str, attributes: Attributes) -> None:
        """Called when an element starts. Its name is already the last item of `path`."""

    def closed(self, tag: str) -> None:
        """Called when an element ends. Its name is still the last item of `path`."""

    def start(self, tag: str, attributes: Attributes) -> None:
        if len(self.path) > _DEEPEST:
            raise Unreadable("nests its markup too deeply; save it as plain text and send that.")
        self._buffered = 0
        self.path.append(local_name(tag))
        self.opened(tag, attributes)

    def end(self, tag: str) -> None:
        self._buffered = 0
        self.closed(tag)
        self.path.pop()

    def close(self) -> None:
        pass


def is_script(text: str) -> bool:
    """Whether a text is XML that marks speakers and speeches."""
    return text[:1000].lstrip().startswith("<") and _SCRIPT.search(text, 0, 200_000) is not None


def values_of(file: UploadEntry, element: str, *names: str) -> list[tuple[str, ...]]:
    """Return the values of the attributes `names` for each `element` in the file. A missing value is empty."""
    found: list[tuple[str, ...]] = []

    class Collector(Handler):
        def opened(self, tag: str, attributes: Attributes) -> None:
            if self.path[-1] == element:
                check_count(len(found))
                found.append(tuple(attributes.get(name, "") for name in names))

    Collector().parse(file)
    return found


def check_count(kept: int) -> None:
    if kept >= _MOST_KEPT:
        raise Unreadable(f"has more than {_MOST_KEPT:,} styles or chapters; save it as plain text and send that.")


@lru_cache(1024)
def local_name(name: str) -> str:
    return name.rpartition("}")[2]
