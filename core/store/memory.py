"""When Redis is nearly full, deletes Markov models. Each is rebuilt from its lines when next needed.

At its `maxmemory`, Redis would refuse even a job that frees memory.
"""

import contextlib
import logging
from collections.abc import Iterator
from typing import Any

from core.corpora.catalog import Catalog
from core.store import blobs, keys
from core.store.codec import Codec, Damaged

log = logging.getLogger(__name__)
_NEARLY_FULL = 0.97  # of maxmemory


def free_memory(redis: Any, codec: Codec, size: int = 0) -> None:
    """Free Markov models, the largest first, until `size` more bytes fit."""

    def fits() -> bool:
        memory = redis.info("memory")
        uncounted = memory.get("mem_not_counted_for_evict", 0)
        return blobs.has_memory(memory, blobs.OVERHEAD * size - uncounted, _NEARLY_FULL)

    if fits():
        return
    for blob, _ in sorted(_models(redis, codec), key=lambda model: -model[1]):
        if redis.delete(keys.blob(blob)):
            log.warning("Redis is full, so a model has made room. It is built again when it is next wanted.")
            if fits():
                return


def _models(redis: Any, codec: Codec) -> Iterator[tuple[str, int]]:
    for key in redis.scan_iter(keys.catalog("") + "*", count=1000):
        with contextlib.suppress(Damaged):
            catalog = codec.load(redis.get(key) or b"", Catalog)
            in_training = {training.model for training in catalog.trainings.values()}
            yield from (
                one for corpus in catalog.corpora.values() for one in corpus.models if one[0] not in in_training
            )
