"""Opens a store: refuses one that this Bray cannot read, and brings any other up to its format and key."""

from functools import partial
from typing import Any

from core.errors import Refusal
from core.store import keys
from core.store.aof import request_aof_rewrite
from core.store.codec import FORMAT, Codec, Damaged, check_format, is_encrypted
from core.store.key_check import BEGUN, DONE, check_key
from core.store.memory import free_memory
from core.store.recoding import recode_all

_OLDEST_REDIS = 7  # for EXPIRE's options


def check_store(redis: Any, codec: Codec) -> None:
    """Raise if Redis is too old, or the store has a newer format or another key. Write nothing."""
    version = str(redis.info("server").get("redis_version", _OLDEST_REDIS))
    if int(version.partition(".")[0]) < _OLDEST_REDIS:
        raise Refusal(f"This is Redis {version}, and Bray needs {_OLDEST_REDIS}.0 or later. Upgrade it.")
    found, key_check = redis.mget(keys.FORMAT, keys.KEY_CHECK)
    check_format(int(found or 0))
    check_key(key_check, codec)


def open_store(redis: Any, codec: Codec) -> None:
    """Check the store, then upgrade its format and encrypt it if needed. If interrupted, the next start resumes."""
    check_store(redis, codec)
    free_memory(redis, codec)
    if int(redis.get(keys.FORMAT) or 0) < FORMAT:  # each format only adds fields, which an older Bray would drop
        redis.set(keys.FORMAT, FORMAT)
    if not codec.key:
        return
    if not redis.exists(keys.KEY_CHECK):  # read first, so that Bray starts even while Redis refuses writes
        redis.set(keys.KEY_CHECK, codec.encode(BEGUN), nx=True)
    if codec.decode(redis.get(keys.KEY_CHECK)) != DONE:
        recode_all(redis, partial(_encrypted, codec))
        request_aof_rewrite(redis.pipeline()).set(keys.KEY_CHECK, codec.encode(DONE)).execute()


def _encrypted(codec: Codec, value: bytes) -> bytes:
    try:
        return value if is_encrypted(value) else codec.recode(value)
    except Damaged:
        return value
