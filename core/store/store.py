"""The workers' side of Redis: catalogs, blobs, answers and signs of life."""

import secrets
import socket
from collections.abc import Callable, Iterable
from typing import Any

import redis

from core.corpora.catalog import Catalog
from core.jobs.orders import Answer
from core.store import blobs, codec, keys

PULSE_SECONDS = 5
_INBOX_SECONDS = 60


class Store:
    def __init__(self, url: str) -> None:
        self.redis: Any = redis.Redis.from_url(url, socket_connect_timeout=3, socket_timeout=30)

    def check_format(self) -> None:
        codec.check_format(int(self.redis.get(keys.FORMAT) or 0))

    def revisions(self, *spaces: str) -> list[bytes | None]:
        return list(self.redis.mget([keys.revision(space) for space in spaces]))

    def catalog(self, space: str) -> Catalog:
        stored = self.redis.get(keys.catalog(space))
        return codec.load(stored, Catalog) if stored else Catalog()

    def update(self, space: str, change: Callable[[Catalog], None]) -> None:
        """Change a catalog in one step, keeping the blobs that it gains and freeing those that it loses."""

        def attempt(pipe: Any) -> None:
            catalog = self.catalog(space)
            before = catalog.blobs
            change(catalog)
            gained = [keys.blob(blob) for blob in catalog.blobs - before]
            if gained:
                pipe.watch(*gained)
                if pipe.exists(*gained) < len(gained):
                    raise blobs.Missing
            pipe.multi()
            pipe.mset({keys.catalog(space): codec.dump(catalog), keys.revision(space): secrets.token_hex(8)})
            if catalog.lessons:
                pipe.zadd(keys.ROTA, {space: 0}, nx=True)
            else:
                pipe.zrem(keys.ROTA, space)
            for key in gained:
                pipe.persist(key)
            for blob in before - catalog.blobs:
                pipe.unlink(keys.blob(blob))

        self.redis.transaction(attempt, keys.catalog(space))

    def stage(self, data: bytes, *, compress: bool = False, shrinks: bool = False) -> str:
        """Write a blob. One that `shrinks` what is stored may use the room that is kept for that."""
        if not shrinks:
            blobs.check_room(self.redis.info("memory"), len(data))
        blob = secrets.token_hex(12)
        for start in range(0, len(data), blobs.CHUNK):
            blobs.append(self.redis, blob, memoryview(data)[start : start + blobs.CHUNK], compress)
        return blob

    def discard(self, staged: Iterable[str]) -> None:
        """Free those of the blobs that no catalog took."""
        for key in map(keys.blob, staged):
            if self.redis.ttl(key) > 0:
                self.redis.unlink(key)

    def read(self, blob: str) -> bytes:
        chunks = []
        for number in range(self.redis.llen(keys.blob(blob)) or 1):
            chunk = self.redis.lindex(keys.blob(blob), number)
            if chunk is None:
                raise blobs.Missing
            chunks.append(codec.decode(chunk))
        return b"".join(chunks)

    def answer(self, inbox: str, answer: Answer) -> None:
        key = keys.inbox(inbox)
        self.redis.pipeline(transaction=False).rpush(key, codec.dump(answer)).expire(key, _INBOX_SECONDS).execute()

    def wanted(self, job_id: str) -> bool:
        return bool(self.redis.exists(keys.wanted(job_id)))

    def cancelled(self, job_id: str) -> bool:
        return bool(self.redis.exists(keys.cancelled(job_id)))

    def queued(self, queue: str) -> int:
        return int(self.redis.llen(queue))

    def beat(self, queue: str, held: Iterable[str]) -> None:
        """Say that a worker serves `queue` and holds these jobs."""
        pipe = self.redis.pipeline(transaction=False)
        for key in (keys.pulse(queue), keys.pulse(queue, socket.gethostname()), *map(keys.lease, held)):
            pipe.set(key, 1, ex=PULSE_SECONDS)
        pipe.execute()
