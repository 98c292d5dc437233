"""XML inside a zip, parsed as it is unpacked, because a tree would take ten times the XML's size in memory."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from lxml import etree

from core.limits import MB
from core.readers.containers.entry import UploadEntry
from core.readers.unreadable import Unreadable

_DEEPEST = 256
_LONGEST_ELEMENT = 10 * MB  # libxml2 refuses a longer one too, but only once it holds all of it
_MOST_KEPT = 100_000  # styles or chapters

Attributes = Mapping[str, str]


class Handler:
    """Takes a file's elements in order. A subclass keeps what it needs of them."""

    def __init__(self) -> None:
        self.path = [""]  # the names of the open elements, without their namespaces
        self._waiting = 0  # bytes since the last tag, which the parser may be holding

    def parse(self, file: UploadEntry) -> None:
        target: Any = self  # lxml's stubs ask for events in bytes too, which it never sends
        parser = etree.XMLParser(target=target, resolve_entities=False)
        for chunk in file.chunks():
            self._waiting += len(chunk)
            parser.feed(chunk)
            if self._waiting > _LONGEST_ELEMENT:
                raise Unreadable("has too long a piece of markup; save it as plain text and send that.")
        parser.close()

    def opened(self, tag: str, attributes: Attributes) -> None:
        """An element begins. It is already the last of `path`."""

    def closed(self, tag: str) -> None:
        """An element ends. It is still the last of `path`."""

    def start(self, tag: str, attributes: Attributes) -> None:
        if len(self.path) > _DEEPEST:
            raise Unreadable("nests its markup too deeply; save it as plain text and send that.")
        self._waiting = 0
        self.path.append(local_name(tag))
        self.opened(tag, attributes)

    def end(self, tag: str) -> None:
        self._waiting = 0
        self.closed(tag)
        self.path.pop()

    def close(self) -> None:
        pass


def values_of(file: UploadEntry, element: str, *names: str) -> list[tuple[str, ...]]:
    """For each element of this name, the values of these attributes. A missing one is empty."""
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
