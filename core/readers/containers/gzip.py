"""Gzip streams. Each holds one file, whose size is known only after decompression."""

import gzip
import io
from functools import partial
from pathlib import PurePosixPath

from core.limits import MB
from core.readers.allowance import Allowance
from core.readers.containers.entry import UploadEntry
from core.readers.unreadable import reporting_damage

MAGIC = b"\x1f\x8b"


def member(path: PurePosixPath, data: bytes, allowance: Allowance) -> UploadEntry:
    """Return the stream's file. It is measured by decompressing and discarding, so a gzip bomb takes no memory."""
    size = 0
    with reporting_damage(), gzip.open(io.BytesIO(data)) as stream:
        while chunk := stream.read(MB):
            size += len(chunk)
            allowance.spend(size=len(chunk))
    return UploadEntry(path.parent / path.name.removesuffix(".gz"), size, partial(_first, data))


def _first(data: bytes, size: int) -> bytes:
    with gzip.open(io.BytesIO(data)) as stream:
        return stream.read(size)
