"""One file of an upload, which stays packed until it is read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from core.readers.decoding import decode
from core.readers.unreadable import Unreadable

HEAD_BYTES = 8192


@dataclass(frozen=True, eq=False)
class UploadEntry:
    path: PurePosixPath  # starts with the upload's name: "export.zip/general/2024-01-31.json"
    size: int
    first: Callable[[int], bytes]  # this many bytes from the start; raises Unreadable
    stream: Callable[[], Iterator[bytes]] | None = None  # all of it in pieces, where it can be unpacked so

    def read(self) -> bytes:
        return self.first(self.size)

    def chunks(self) -> Iterator[bytes]:
        return self.stream() if self.stream else iter([self.read()])

    def head(self) -> bytes:
        return self.first(min(self.size, HEAD_BYTES))

    def opening(self) -> str:
        """The first page or so, to tell what a file is without unpacking it."""
        try:
            return decode(self.head())
        except Unreadable:  # reported when the file is read
            return ""
