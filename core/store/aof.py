"""Makes Redis rewrite its append-only file (AOF), the last place where removed text remains.

A rewrite is also needed after a full disk: Redis 7.0 then leaves a gap in the file, and cannot restart from it.
A hosted Redis may leave any field out of `INFO`.
"""

import secrets
import time
from typing import Any

from redis import ResponseError

from core.store import keys

SOON, DAILY = 1, 24 * 3600  # seconds
_POLL_SECONDS = 0.05


def request_aof_rewrite(redis: Any, within: float = SOON) -> Any:
    """Request a rewrite within `within` seconds. `redis` may be a pipeline; with an async client, await the result."""
    return redis.zadd(keys.AOF_REWRITES, {secrets.token_hex(4): time.time() + within})


def is_damaged(info: dict[str, Any], repaired: bytes | None) -> bool:
    """Whether a write to the file has failed since the last rewrite, given `INFO` and `keys.AOF_REPAIRED`'s value."""
    return bool(info.get("aof_enabled")) and _failure_marker(info) not in (b"", repaired)


def needs_repair(redis: Any) -> bool:
    return is_damaged(redis.info(), redis.get(keys.AOF_REPAIRED))


def rewrite_aof_if_due(redis: Any, ahead: float = 0) -> bool:
    """Rewrite the file if that is due within `ahead` seconds, wait for it, and return whether it was done.

    A request stays until a rewrite that began after it has succeeded.
    """
    if not (redis.zcount(keys.AOF_REWRITES, "-inf", time.time() + ahead) or needs_repair(redis)):
        return False
    requests, before = redis.zrange(keys.AOF_REWRITES, 0, -1), _info_when_idle(redis)
    if before.get("aof_last_write_status", "ok") != "ok":  # buffered writes would end up in both files
        return False
    if before.get("aof_enabled"):
        redis.bgrewriteaof()
        after = _info_when_idle(redis)
        if after.get("run_id") != before.get("run_id") or after.get("aof_last_bgrewrite_status", "ok") != "ok":
            raise ResponseError("it failed or was cut short")
        redis.set(keys.AOF_REPAIRED, _failure_marker(before))
    if requests:
        # Schedule a daily rewrite too, since the file also holds the text of finished jobs.
        request_aof_rewrite(redis.pipeline().zrem(keys.AOF_REWRITES, *requests), DAILY).execute()
    return True


def _failure_marker(info: dict[str, Any]) -> bytes:
    refused = info.get("errorstat_MISCONF")
    return f"{info.get('run_id')} {refused['count']}".encode() if refused else b""


def _info_when_idle(redis: Any) -> dict[str, Any]:
    while (info := redis.info()).get("aof_rewrite_in_progress") or info.get("aof_rewrite_scheduled"):
        time.sleep(_POLL_SECONDS)
    return dict(info)
