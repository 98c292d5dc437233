"""The store's side of one restore: staging a space, committing it, and knowing which are done."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from core.config import Config
from core.corpora.catalog import Catalog
from core.errors import Refusal
from core.limits import MB
from core.store import blobs, keys, state
from core.store.aof import request_aof_rewrite
from core.store.backups.backup_file import Reader
from core.store.orphans import all_blobs, free_orphans
from core.store.snapshot import Snapshot, SpaceData
from core.store.store import Outcome, Store
from core.store.usage import usage_of

_PREFIX = "restored-"  # of restored blobs' ids, so that the leftovers of a killed restore can be found


class Restoration:
    def __init__(self, store: Store, backup_id: str) -> None:
        self._store, self._redis, self._done = store, store.redis, keys.restored(backup_id)

    def done(self) -> set[str]:
        """Return the spaces that an earlier, unfinished restore of this backup completed."""
        return {space.decode() for space in self._redis.smembers(self._done)}

    def finish(self) -> None:
        self._redis.unlink(self._done)

    def discard_staged(self) -> None:
        """Free the blobs that any restore staged and never committed. They may hold text that was erased."""
        self._store.discard(all_blobs(self._store, _PREFIX))
        request_aof_rewrite(self._redis)

    def check_memory(self, sizes: Mapping[str, int]) -> None:
        """Refuse if Redis lacks memory for the peak.

        Each space is staged beside the data that it replaces, which is freed before the next space.
        """
        grown = most = 0
        for space, size in sizes.items():
            grown += int(size * blobs.OVERHEAD)
            most = max(most, grown)
            grown -= usage_of(self._store, space).size
        if not blobs.has_memory(self._redis.info("memory"), most):
            raise Refusal(
                f"Redis has no room for the {most / MB:,.1f} MB that this needs, and I have changed nothing. "
                "Raise its maxmemory."
            )

    def stage(self, reader: Reader, start: int, staged: list[str]) -> Iterator[None]:
        """Stage a space's blobs and lastly its `SpaceData`, adding each to `staged`. It yields after every chunk.

        The blobs get new ids, so that neither a live blob nor a worker's cached model is ever mistaken for one.
        """
        part, codec = reader.part(start), self._store.codec
        ids = {blob: _PREFIX + secrets.token_hex(12) for blob in part.blobs}
        for blob, count in part.blobs.items():
            # A damaged model is restored as damaged, so it is rebuilt from its lines at first use.
            yield from self._append(ids[blob], (reader.chunk() for _ in range(count)) if count else [b""], staged)
        catalog = msgspec.convert(_renamed(msgspec.to_builtins(part.space_data.catalog), ids), Catalog | None)
        record = msgspec.json.encode(replace(part.space_data, catalog=catalog))
        chunks = (codec.encode(record[at : at + blobs.CHUNK], True) for at in range(0, len(record), blobs.CHUNK))
        yield from self._append(_PREFIX + secrets.token_hex(12), chunks, staged)

    def commit(self, space: str, change: Callable[[SpaceData], SpaceData]) -> None:
        """Replace the space's data with `change`'s result, atomically. A conflicting write makes `change` run again.

        Queued events are left alone. The ledger only grows, and `records` are added to the existing ones.
        """

        def attempt(catalog: Catalog) -> Outcome:
            present = Snapshot(self._store, space).space_data()
            new = change(present)
            for field in catalog.__struct_fields__:
                setattr(catalog, field, getattr(new.catalog or Catalog(), field))
            erasures = new.ledger[len(present.ledger) :]
            return Outcome(erasures=erasures, also=lambda pipe: self._write(pipe, new))

        if damaged := Snapshot(self._store, space).catalog_damaged:
            self._redis.set(keys.catalog(space), self._store.codec.dump(Catalog()))
        self._store.update(space, attempt, (keys.ledger(space), keys.config(space), keys.leaving(space)))
        if damaged:
            free_orphans(self._store)

    def _write(self, pipe: Any, new: SpaceData) -> None:
        space, dump = new.space, self._store.codec.dump
        pipe.unlink(keys.config(space), keys.members(space))
        if new.configured or new.config != Config():
            pipe.set(keys.config(space), dump(new.config))
        for member, consent in new.consents.items():
            pipe.hset(keys.members(space), member, dump(consent))
        for kind in state.KINDS:
            state.write_rows(pipe, self._store.codec, kind, space, new.records.get(kind.name, []))
        if new.greeted:
            pipe.set(keys.greeted(space), 1)
        if new.met:
            pipe.sadd(keys.MET, space)
        if new.leaving:
            pipe.set(keys.leaving(space), new.leaving)
        if new.starters:
            pipe.set(keys.SEEDS, new.starters)
        if new.leaving or (new.catalog and new.catalog.channel_ids):  # a worker then works out what is due, and when
            pipe.zadd(keys.EVENT_QUEUE, {space: 0})
        pipe.sadd(self._done, space).expire(self._done, blobs.STAGED_SECONDS)

    def _append(self, blob: str, chunks: Iterable[bytes], staged: list[str]) -> Iterator[None]:
        staged.append(blob)
        for count, chunk in enumerate(chunks, 1):
            if blobs.append(self._redis, blob, chunk)[0] != count:  # another restore has deleted the blob
                raise blobs.Missing
            yield


def _renamed(value: Any, ids: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _renamed(one, ids) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return [_renamed(one, ids) for one in value]
    return ids.get(value, value) if isinstance(value, str) else value
