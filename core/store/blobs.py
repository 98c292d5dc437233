"""Blobs: large values, which the bot and the workers both write.

A blob is a list of chunks, so that no single command stalls the broker. It is written with an expiry, which is removed
only when a catalog that refers to it is committed. So a crash leaves nothing behind for long: see `staging`.
"""

from collections.abc import Mapping
from typing import Any

from core.errors import Refusal
from core.store import keys

CHUNK = 1 << 20
OVERHEAD = 1.25  # Redis's allocator rounds a value's size up by up to this factor
STAGED_SECONDS = 6 * 3600
FULL = "My storage is nearly full. Make room with !forget, or ask the operator to give Redis more memory."
_FULL = 0.9  # of maxmemory; the rest is reserved for jobs that free memory


class Missing(Refusal):
    def __init__(self) -> None:
        super().__init__("Something that I needed was removed while I worked. Send that again.")


def append(redis: Any, blob: str, encoded: bytes) -> Any:
    """Append a chunk to a blob that is being restored. The caller checks the count and cleans up on failure."""
    key = keys.blob(blob)
    return redis.pipeline().rpush(key, encoded).expire(key, STAGED_SECONDS).execute()


def has_memory(memory: Mapping[str, Any], size: float, share: float = _FULL) -> bool:
    """Whether `size` more bytes fit in that share of the limit, given `INFO memory`. A hosted Redis may name none."""
    return bool(not memory.get("maxmemory") or memory["used_memory"] + size <= share * memory["maxmemory"])


def check_memory(memory: Mapping[str, Any], size: int) -> None:
    if not has_memory(memory, size):
        raise Refusal(FULL)
