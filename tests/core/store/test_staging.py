import secrets
import time

import pytest

from core.store import blobs, keys, staging
from core.store.store import Store
from tests.support.processes import wait_for
from tests.support.traces import assert_gone, on_disk


@pytest.fixture
def store(stack):
    return Store(stack.url)


def put(store, blob, number, text, last=False):
    staging.check_put(staging.put(store.redis, blob, number, store.codec.encode(text), last=last), number)


def test_a_blob_cannot_be_read_until_it_is_whole_and_a_chunk_may_be_sent_twice(store):
    blob = secrets.token_hex(12)
    for number, text in [(0, b"hee"), (0, b"hee"), (1, b" haw"), (1, b" haw")]:
        put(store, blob, number, text)
    with pytest.raises(blobs.Missing):
        store.read(blob)
    put(store, blob, 2, b"!", last=True)
    assert store.read(blob) == b"hee haw!"


def test_a_writer_notices_that_redis_has_lost_a_chunk(store):
    put(store, blob := secrets.token_hex(12), 0, b"hee")
    with pytest.raises(blobs.Missing):
        put(store, blob, 2, b"!")


async def test_a_dead_writers_text_leaves_the_disk_too_and_a_live_writers_stays(store, stack, word, monkeypatch):
    monkeypatch.setattr(staging, "LEASE_SECONDS", 2)
    monkeypatch.setattr(staging, "_RENEWAL_SECONDS", 0.1)
    live, dead = store.stage(b"alive"), secrets.token_hex(12)
    put(store, dead, 0, word.encode(), last=True)
    wait_for(lambda: on_disk(stack.settings.data_dir, word))
    wait_for(lambda: time.sleep(0.1) or not store.redis.exists(keys.blob(dead)))
    await assert_gone(stack, word)
    assert store.read(live) == b"alive"
    store.discard([live])
    assert not store.redis.exists(keys.blob(live))
