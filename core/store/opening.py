"""Opens a store: refuses one that this Bray cannot read, and brings any other up to its format and key."""

from functools import partial
from typing import Any

from core.store import keys
from core.store.codec import FORMAT, Codec, Damaged, check_format, is_encrypted
from core.store.key_check import BEGUN, DONE, check_key
from core.store.recoding import recode_all
from core.store.room import make_room
from core.store.scrubbing import ask_for_scrub


def check_store(redis: Any, codec: Codec) -> None:
    """Changes nothing."""
    found, seal = redis.mget(keys.FORMAT, keys.SEAL)
    check_format(int(found or 0))
    check_key(seal, codec)


def open_store(redis: Any, codec: Codec) -> None:
    """If it is stopped half way, the next start goes on."""
    check_store(redis, codec)
    make_room(redis, codec)
    if int(redis.get(keys.FORMAT) or 0) < FORMAT:  # format 2 only adds to format 1, but an older Bray would drop that
        redis.set(keys.FORMAT, FORMAT)
    if not codec.key:
        return
    if not redis.exists(keys.SEAL):  # a Redis that cannot write just now must not keep Bray from starting
        redis.set(keys.SEAL, codec.encode(BEGUN), nx=True)
    if codec.decode(redis.get(keys.SEAL)) != DONE:
        recode_all(redis, partial(_encrypted, codec))
        ask_for_scrub(redis.pipeline()).set(keys.SEAL, codec.encode(DONE)).execute()


def _encrypted(codec: Codec, value: bytes) -> bytes:
    try:
        return value if is_encrypted(value) else codec.recode(value)
    except Damaged:
        return value
