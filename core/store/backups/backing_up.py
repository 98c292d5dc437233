"""Copies spaces into a backup while they are in use.

Blobs never change, but one may be freed before it is copied. So they go to a scratch file first, and the space is read
again until every blob in its catalog is there. Each pass copies only new blobs, so passes get shorter.
"""

from typing import IO, NamedTuple

from core.corpora.catalog import Catalog
from core.errors import Refusal
from core.store import blobs, keys
from core.store.backups.backup_file import BackupSpace, Writer, write_frame
from core.store.codec import Damaged
from core.store.snapshot import Snapshot
from core.store.store import Store

_MOST_PASSES = 200


class _Copy(NamedTuple):
    chunks: int = 0
    start: int = 0  # in the scratch file
    end: int = 0


def back_up(store: Store, space: str, writer: Writer, scratch: IO[bytes]) -> int:
    """Write one space to the backup. Return how many damaged models and records were left out."""
    scratch.seek(0)
    snapshot, copies = _gather(store, space, scratch)
    writer.record(BackupSpace(snapshot.space_data(), {blob: copy.chunks for blob, copy in copies.items()}))
    for _, start, end in copies.values():
        scratch.seek(start)
        for place in range(start, end, blobs.CHUNK):
            writer.write(scratch.read(min(blobs.CHUNK, end - place)))
    return snapshot.damaged + sum(not copy.chunks for copy in copies.values())


def _gather(store: Store, space: str, scratch: IO[bytes]) -> tuple[Snapshot, dict[str, _Copy]]:
    copies: dict[str, _Copy] = {}
    for _ in range(_MOST_PASSES):
        snapshot = Snapshot(store, space)
        named = (catalog := snapshot.catalog or Catalog()).blobs
        # A blob that failed to copy and is still in the catalog was not freed: it is damaged.
        failed = {blob for blob in named & copies.keys() if not copies[blob].chunks}
        if snapshot.catalog_damaged or failed & _line_blobs(catalog):
            raise Refusal(
                f"Text in the space {space} is damaged in Redis, so I have made no backup. "
                f"Bring it back with `bray restore FILE --space {space} --force`, or wipe it with `bray spaces`."
            )
        new = {blob: _copy(store, blob, scratch) for blob in named - copies.keys()}
        copies |= new
        if all(copy.chunks for copy in new.values()):
            return snapshot, {blob: copies[blob] for blob in sorted(named)}
    raise Refusal(f"The space {space} changes faster than I can copy it, so I have made no backup. Try again later.")


def _copy(store: Store, blob: str, scratch: IO[bytes]) -> _Copy:
    start, chunks = scratch.tell(), store.redis.llen(keys.blob(blob))
    for number in range(chunks):
        try:
            write_frame(scratch, store.codec.recode(store.redis.lindex(keys.blob(blob), number) or b""))
        except Damaged:
            return _Copy()
    return _Copy(chunks, start, scratch.tell())


def _line_blobs(catalog: Catalog) -> set[str]:
    """Return the blobs that hold lines. Unlike models, they cannot be rebuilt."""
    corpora = catalog.corpora.values()
    return {one.blob for corpus in corpora for one in corpus.all_sources} | {
        one.blob for corpus in corpora for one in corpus.segments
    }
