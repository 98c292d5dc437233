"""One file of an upload, which is decompressed only when it is read."""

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
    first: Callable[[int], bytes]  # returns the first n bytes; raises Unreadable
    stream: Callable[[], Iterator[bytes]] | None = None  # yields the file in chunks, if its archive allows that

    @classmethod
    def of(cls, path: PurePosixPath, data: bytes) -> "UploadEntry":
        return cls(path, len(data), lambda size: data[:size])

    def read(self) -> bytes:
        return self.first(self.size)

    def chunks(self) -> Iterator[bytes]:
        return self.stream() if self.stream else iter([self.read()])

    def head(self) -> bytes:
        return self.first(min(self.size, HEAD_BYTES))

    def opening(self) -> str:
        """Return the first `HEAD_BYTES` as text, to detect the format without unpacking the whole file."""
        try:
            return decode(self.head())
        except Unreadable:  # reported when the file is read
            return ""
