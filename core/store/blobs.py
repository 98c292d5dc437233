"""The rules for large values, which the bot and the workers both write.

A blob is a list of chunks, so that no command stalls the broker. It is written with an expiry and loses it
only when a catalog that names it is committed, so a crash leaves nothing behind for long: see `staging`.
"""

from collections.abc import Mapping
from typing import Any

from core.errors import Refusal
from core.store import keys

CHUNK = 1 << 20
OVERHEAD = 1.25  # Redis's allocator rounds a value's size up by as much
STAGED_SECONDS = 6 * 3600
FULL = "My storage is nearly full. Make room with !forget, or ask the operator to give Redis more memory."
_FULL = 0.9  # the rest is for the jobs that make room


class Missing(Refusal):
    def __init__(self) -> None:
        super().__init__("Something that I needed was removed while I worked. Send that again.")


def append(redis: Any, blob: str, encoded: bytes) -> Any:
    """Add a chunk to a blob that is being restored, whose writer counts them and clears them away."""
    key = keys.blob(blob)
    return redis.pipeline().rpush(key, encoded).expire(key, STAGED_SECONDS).execute()


def has_memory(memory: Mapping[str, Any], size: int) -> bool:
    """`memory` is Redis's INFO on it."""
    return bool(not memory["maxmemory"] or memory["used_memory"] + size <= _FULL * memory["maxmemory"])


def check_memory(memory: Mapping[str, Any], size: int) -> None:
    if not has_memory(memory, size):
        raise Refusal(FULL)
