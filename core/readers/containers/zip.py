"""Reads zip archives, including DOCX and EPUB files."""

import io
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from core.readers.containers.entry import UploadEntry
from core.readers.unreadable import PASSWORD, Unreadable, reporting_damage

MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # an entry's flags
_CHUNK_BYTES = 1 << 16


def count_entries(data: bytes) -> int:
    """Return a quick upper bound on the number of entries. Listing millions of them would take a minute."""
    return data.count(b"PK\x01\x02")


def members(path: PurePosixPath, data: bytes) -> dict[str, UploadEntry]:
    with reporting_damage():
        archive = zipfile.ZipFile(io.BytesIO(data))
    entries = {_name(entry): entry for entry in archive.infolist()}
    return {
        name: UploadEntry(
            path / name, entry.file_size, partial(_first, archive, entry), partial(_chunks, archive, entry)
        )
        for name, entry in entries.items()
        if name and not name.endswith("/")
    }


def _name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:  # macOS and Slack write UTF-8 without saying so
        name = name.encode("cp437", "replace").decode(errors="replace")
    return name.replace("\\", "/").lstrip("/")


def _first(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, size: int) -> bytes:
    with reporting_damage(), _open(archive, entry) as stream:
        return stream.read(size)


def _chunks(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    with reporting_damage(), _open(archive, entry) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            yield chunk


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise Unreadable(PASSWORD)
    # Only these two methods stop decompressing at the requested size, whatever size an entry claims to have.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("is packed in a way that Bray does not read; zip it again with the usual Deflate.")
    return archive.open(entry)
