"""Has Redis rewrite its append-only file, which is the last place where removed text lingers.

A full disk calls for that too. Redis 7.0 then leaves a gap in the file, and would not start from it again.
"""

import secrets
import time
from typing import Any

from redis import ResponseError

from core.store import keys

SOON, DAILY = 1, 24 * 3600  # seconds
_POLL_SECONDS = 0.05


def request_aof_rewrite(redis: Any, within: float = SOON) -> Any:
    """`redis` may be a pipeline. With an asynchronous client, await the result."""
    return redis.zadd(keys.AOF_REWRITES, {secrets.token_hex(4): time.time() + within})


def is_torn(info: dict[str, Any], mended: bytes | None) -> bool:
    """Whether Redis has failed to write its file since the last rewrite, given `INFO` and the value of `MENDED`."""
    return bool(info["aof_enabled"]) and _failures(info) not in (b"", mended)


def needs_repair(redis: Any) -> bool:
    return is_torn(redis.info(), redis.get(keys.AOF_REPAIRED))


def rewrite_aof_if_due(redis: Any, ahead: float = 0) -> bool:
    """Return when the rewrite is over. Requests stand until one that began after them has succeeded."""
    if not (redis.zcount(keys.AOF_REWRITES, "-inf", time.time() + ahead) or needs_repair(redis)):
        return False
    requests, before = redis.zrange(keys.AOF_REWRITES, 0, -1), _at_rest(redis)
    if before["aof_last_write_status"] != "ok":  # what is still unwritten would be in both the old file and the new
        return False
    if before["aof_enabled"]:
        redis.bgrewriteaof()
        after = _at_rest(redis)
        if after["run_id"] != before["run_id"] or after["aof_last_bgrewrite_status"] != "ok":
            raise ResponseError("it failed or was cut short")
        redis.set(keys.AOF_REPAIRED, _failures(before))
    if requests:
        request_aof_rewrite(
            redis.pipeline().zrem(keys.AOF_REWRITES, *requests), DAILY
        ).execute()  # for the text of passing jobs
    return True


def _failures(info: dict[str, Any]) -> bytes:
    refused = info.get("errorstat_MISCONF")
    return f"{info['run_id']} {refused['count']}".encode() if refused else b""


def _at_rest(redis: Any) -> dict[str, Any]:
    while (info := redis.info())["aof_rewrite_in_progress"] or info["aof_rewrite_scheduled"]:
        time.sleep(_POLL_SECONDS)
    return dict(info)
