"""Finds blobs by scanning keys, for when no readable catalog lists them."""

from core.store import keys
from core.store.aof import request_aof_rewrite
from core.store.codec import Damaged
from core.store.snapshot import spaces
from core.store.store import Store


def free_orphans(store: Store) -> None:
    """Free the blobs that have no expiry and are in no catalog. A damaged catalog leaves these behind."""
    orphans = {blob for blob in all_blobs(store) if store.redis.ttl(keys.blob(blob)) == -1}
    try:
        for space in spaces(store):
            orphans -= store.catalog(space).blobs
    except Damaged:
        return  # another catalog is damaged, and may own some of them
    for blob in orphans:
        store.redis.unlink(keys.blob(blob))
    request_aof_rewrite(store.redis)


def all_blobs(store: Store, prefix: str = "") -> list[str]:
    found = store.redis.scan_iter(keys.blob(f"{prefix}*"), count=1000)
    return [key.decode().removeprefix(keys.blob("")) for key in found]
