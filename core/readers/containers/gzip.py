"""A gzip stream holds one file, whose size shows only when it is unpacked."""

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
    """Measures the file by unpacking it into nothing, so that a bomb takes no memory."""
    size = 0
    with reporting_damage(), gzip.open(io.BytesIO(data)) as stream:
        while chunk := stream.read(MB):
            size += len(chunk)
            allowance.spend(size=len(chunk))
    return UploadEntry(path.parent / path.name.removesuffix(".gz"), size, partial(_first, data))


def _first(data: bytes, size: int) -> bytes:
    with gzip.open(io.BytesIO(data)) as stream:
        return stream.read(size)
