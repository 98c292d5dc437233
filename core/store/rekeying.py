"""Changes the store's encryption key. If it is stopped at any point, running it again finishes the change.

The first write puts the old key into `keys.KEY_CHECK`, encrypted with the new one. From then on Bray starts with
neither key, and the new one is enough to finish.
"""

import contextlib
import time
from functools import partial
from typing import Any

from redis import ResponseError

from core.errors import Refusal
from core.jobs import QUEUES
from core.store import keys
from core.store.aof import SOON, request_aof_rewrite, rewrite_aof_if_due
from core.store.codec import Codec, Locked, check_format
from core.store.jobs import HEARTBEAT_SECONDS
from core.store.key_check import CHANGING, DONE, close_connections
from core.store.opening import open_store
from core.store.recoding import recode_all

_UNREADABLE = b"lost"  # shorter than the codec's header, so it reads as damaged
# Job results that nobody waits for any more, and Again buttons, whose names are hashes under the old key.
_DROPPED_KINDS = {"inbox", "again"}
_POLL_SECONDS = 0.2


def change_key(redis: Any, key: bytes, old_key: bytes | None) -> bool:
    """Re-encrypt the store with `key`. Return False if it had no other key.

    `redis` must be a client that does no key check of its own.
    """
    codec = Codec(key)
    check_format(int(redis.get(keys.FORMAT) or 0))
    try:
        state = _state(redis, codec)
    except Locked:
        _begin(redis, codec, old_key)
        state = _state(redis, codec)
    if changing := state.startswith(CHANGING):
        close_connections(redis)
        _drop_transient(redis)
        recode_all(redis, partial(_recoded, Codec(key, state.removeprefix(CHANGING))))
        redis.transaction(partial(_finish, codec, state), keys.KEY_CHECK)
    open_store(redis, codec)
    _rewrite_file(redis)
    return changing


def _state(redis: Any, codec: Codec) -> bytes:
    key_check = redis.get(keys.KEY_CHECK)
    return bytes(codec.decode(key_check)) if key_check else b""


def _begin(redis: Any, codec: Codec, old_key: bytes | None) -> None:
    wrong_key = Refusal(
        "Neither BRAY_ENCRYPTION_KEY nor BRAY_OLD_ENCRYPTION_KEY opens this data, and I have changed nothing. "
        "Set the first to the new key, and the second to the key in use. To finish a change that was stopped, "
        "set the same new key again."
    )
    old = Codec(old_key)

    def mark(pipe: Any) -> None:
        if _state(pipe, old) != DONE:  # another change has begun meanwhile
            raise wrong_key
        pipe.multi()
        pipe.set(keys.KEY_CHECK, codec.encode(CHANGING + (old_key or b"")))

    try:
        open_store(redis, old)
        _require_stopped(redis)
        _require_client_commands(redis)
        redis.transaction(mark, keys.KEY_CHECK)
    except Locked:
        raise wrong_key from None


def _require_stopped(redis: Any) -> None:
    """Refuse if Bray is running. Wait a few seconds first, since a heartbeat outlasts its process."""
    deadline = time.monotonic() + HEARTBEAT_SECONDS + 1
    while any(redis.scan_iter(keys.ALL_HEARTBEATS, count=1000)):
        if time.monotonic() > deadline:
            raise Refusal("Bray is running, and I have changed nothing. Stop the bot and every worker, then try again.")
        time.sleep(_POLL_SECONDS)


def _require_client_commands(redis: Any) -> None:
    """Find out before anything is changed whether `close_connections` is allowed."""
    try:
        redis.client_list()
        redis.client_kill_filter(_id=redis.client_id(), skipme=True)  # matches nobody
    except ResponseError:
        raise Refusal(
            "Redis does not allow CLIENT LIST and CLIENT KILL, which keep the old key out, so I have changed nothing. "
            "Allow them, or restore a backup into an empty Redis with the new key."
        ) from None


def _drop_transient(redis: Any) -> None:
    redis.unlink(*QUEUES)
    for key in redis.scan_iter(keys.EVERYTHING, count=1000):
        if keys.kind(key.decode()) in _DROPPED_KINDS:
            redis.unlink(key)


def _recoded(codec: Codec, value: bytes) -> bytes:
    """Re-encrypt a value. A damaged one is overwritten instead, since the old key would still decrypt most of it."""
    try:
        return codec.recode(value)
    except Refusal:
        return _UNREADABLE


def _finish(codec: Codec, state: bytes, pipe: Any) -> None:
    if _state(pipe, codec) == state:  # otherwise a second `bray rekey` has finished first
        pipe.multi()
        request_aof_rewrite(pipe).set(keys.KEY_CHECK, codec.encode(DONE))


def _rewrite_file(redis: Any) -> None:
    """Rewrite the append-only file, which still holds every value under the old key."""
    request_aof_rewrite(redis)
    with contextlib.suppress(ResponseError):
        if rewrite_aof_if_due(redis, ahead=SOON):
            return
    raise Refusal(
        "Bray now uses the new key, but Redis did not rewrite its append-only file, which the old key still opens. "
        "Make room on its disk, allow BGREWRITEAOF, and run `bray rekey` again."
    )
