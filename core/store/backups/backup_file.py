"""The backup file format: `MAGIC`, frames, and a SHA-256 of both.

A frame is a length and a value that the codec wrote, so it has the store's format and its encryption. First comes a
`Heading`. Then each space has a `BackupSpace`, followed by the chunks of its blobs.
"""

import hashlib
import os
import secrets
import struct
import time
from collections.abc import Iterator
from typing import IO

import msgspec
from msgspec import Struct, field

from core.errors import Refusal
from core.store.codec import Codec, Damaged
from core.store.snapshot import SpaceData

MAGIC = b"Bray backup\n"
_LENGTH = struct.Struct(">I")
_DIGEST = hashlib.sha256().digest_size
_BLOCK = 1 << 20


class Heading(Struct):
    id: str
    made: float


class BackupSpace(Struct):
    space_data: SpaceData = field(name="holdings")
    blobs: dict[str, int]  # each blob's chunk count, in file order; 0 if the blob was damaged


class DamagedBackup(Refusal):
    def __init__(self) -> None:
        super().__init__("That backup is damaged or cut short, and I have changed nothing. Use another copy.")


def write_frame(file: "IO[bytes] | Writer", stored: bytes) -> None:
    file.write(_LENGTH.pack(len(stored)) + stored)


def check_magic(beginning: bytes) -> None:
    if beginning != MAGIC:
        raise Refusal("That is not a Bray backup, and I have changed nothing. Give a file that `bray backup` wrote.")


class Writer:
    def __init__(self, file: IO[bytes], codec: Codec) -> None:
        self._file, self._codec, self._digest = file, codec, hashlib.sha256()
        self.size = _DIGEST
        self.write(MAGIC)
        self.record(Heading(secrets.token_hex(8), time.time()))

    def write(self, data: bytes) -> None:
        self._file.write(data)
        self._digest.update(data)
        self.size += len(data)

    def record(self, value: Heading | BackupSpace) -> None:
        write_frame(self, self._codec.encode(msgspec.json.encode(value), compress=True))

    def finish(self) -> None:
        self._file.write(self._digest.digest())
        self._file.flush()


class Reader:
    """Reads a backup. The constructor checks the digest and the heading. `file` must be seekable."""

    def __init__(self, file: IO[bytes], codec: Codec) -> None:
        self._file, self._codec = file, codec
        self._end = file.seek(0, os.SEEK_END) - _DIGEST
        file.seek(0)
        check_magic(file.read(len(MAGIC)))
        digest = hashlib.sha256(MAGIC)
        while block := file.read(max(0, min(_BLOCK, self._end - file.tell()))):
            digest.update(block)
        if file.read() != digest.digest():
            raise DamagedBackup
        file.seek(len(MAGIC))
        self.heading = self._record(Heading)
        self._first = file.tell()

    def verified(self) -> Iterator[tuple[SpaceData, range]]:
        """Decode the whole file, yielding each space with the range of bytes that it occupies."""
        self._file.seek(self._first)
        while (start := self._file.tell()) < self._end:
            part = self.part(start)
            if set(part.blobs) != (part.space_data.catalog.blobs if part.space_data.catalog else set()):
                raise DamagedBackup
            for _ in range(sum(part.blobs.values())):
                self.chunk()
            yield part.space_data, range(start, self._file.tell())

    def part(self, start: int) -> BackupSpace:
        self._file.seek(start)
        return self._record(BackupSpace)

    def chunk(self) -> bytes:
        """Read the next blob chunk, re-encoded with this store's key."""
        try:
            return self._codec.recode(self._frame())
        except Damaged:
            raise DamagedBackup from None

    def _record[T](self, kind: type[T]) -> T:
        try:
            return self._codec.load(self._frame(), kind)
        except (Damaged, msgspec.DecodeError):
            raise DamagedBackup from None

    def _frame(self) -> bytes:
        return self._read(_LENGTH.unpack(self._read(_LENGTH.size))[0])

    def _read(self, size: int) -> bytes:
        if self._file.tell() + size > self._end or len(data := self._file.read(size)) < size:
            raise DamagedBackup
        return data
