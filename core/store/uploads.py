"""Streams uploaded files into staged blobs, for a worker to read."""

import itertools
from collections.abc import AsyncIterator, Iterable
from typing import Any

from core.store import blobs, staging
from core.store.codec import Codec
from core.store.outages import with_retries, with_timeout


class UploadsClient:
    def __init__(self, redis: Any, codec: Codec, leases: staging.Leases) -> None:
        self.redis, self.codec, self._leases = redis, codec, leases

    async def upload(self, blob: str, pieces: AsyncIterator[bytes]) -> None:
        """Stream `pieces` into a staged blob, which is kept until it is discarded or this process ends."""
        numbers = itertools.count()

        async def push(chunk: bytearray, *, last: bool) -> None:
            blobs.check_memory(await with_retries(lambda: self.redis.info("memory")), len(chunk))
            number, encoded = next(numbers), self.codec.encode(bytes(chunk))
            replies = await with_retries(lambda: staging.put(self.redis, blob, number, encoded, last=last))
            staging.check_put(replies, number)

        self._leases.hold(blob)
        pending = bytearray()
        async for piece in pieces:
            pending += piece
            while len(pending) > blobs.CHUNK:
                await push(pending[: blobs.CHUNK], last=False)
                del pending[: blobs.CHUNK]
        await push(pending, last=True)

    async def discard(self, uploads: Iterable[str]) -> None:
        await with_timeout(staging.drop(self.redis, self._leases.release(uploads)))
