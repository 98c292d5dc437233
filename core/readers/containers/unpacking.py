"""Unpacks an upload. Every archive in it is listed and checked against the limits before any file is read."""

from collections.abc import Iterator
from functools import partial

from core.readers.allowance import Allowance
from core.readers.containers import grids, gzip, zip
from core.readers.containers.binaries import is_old_spreadsheet
from core.readers.containers.documents import is_document
from core.readers.containers.entry import UploadEntry
from core.readers.unreadable import Unreadable

_JUNK_NAMES = frozenset({"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"})


def unpack(file: UploadEntry, allowance: Allowance, depth: int = 1) -> Iterator[UploadEntry]:
    """Yield the files inside an archive, at any depth. A file that is not an archive is yielded itself."""
    try:
        inside = _inside(file, allowance)
    except Unreadable as cause:
        yield UploadEntry(file.path, file.size, partial(_fail, str(cause)))
        return
    if inside is None:
        yield file
        return
    allowance.check_depth(depth)
    for member in inside:
        yield from unpack(member, allowance, depth + 1)


def _inside(file: UploadEntry, allowance: Allowance) -> list[UploadEntry] | None:
    magic = file.first(4)
    if magic.startswith(gzip.MAGIC):
        return [gzip.member(file.path, file.read(), allowance)]
    if (magic == grids.PARQUET_MAGIC and file.read().endswith(magic)) or is_old_spreadsheet(file):
        return grids.tables(file, allowance)
    if not magic.startswith(zip.MAGIC):
        return None
    data = file.read()
    allowance.check_files(zip.count_entries(data))
    members = zip.members(file.path, data)
    allowance.spend(size=sum(member.size for member in members.values()), files=len(members))
    if is_document(members):
        return grids.tables(file, allowance) if grids.is_spreadsheet(members) else None
    return [members[name] for name in sorted(members) if not _is_junk(name)]


def _is_junk(name: str) -> bool:
    return any(part in _JUNK_NAMES or part.startswith("._") for part in name.split("/"))


def _fail(cause: str, size: int) -> bytes:
    raise Unreadable(cause)
