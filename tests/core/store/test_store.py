import os
import secrets

import pytest

from core.corpora.catalog import Corpus, Source
from core.errors import Refusal
from core.store import blobs, codec, keys
from core.store.codec import Codec
from core.store.store import Store


@pytest.fixture
def store(stack):
    return Store(stack.url)


def corpus(model, lines):
    return Corpus("c", (Source("s", "prose", "f", "l", lines, 1, 1),), model=model)


@pytest.mark.parametrize("compress", [False, True])
def test_a_large_value_is_stored_in_chunks(store, compress):
    data = os.urandom(2 * blobs.CHUNK + 5)
    blob = store.stage(data, compress=compress)
    assert store.redis.llen(keys.blob(blob)) == 3
    assert store.read(blob) == data


def test_blobs_last_exactly_as_long_as_a_catalog_names_them(store):
    space, (first, second, lines) = secrets.token_hex(4), [store.stage(b"x") for _ in range(3)]
    store.update(space, lambda catalog: catalog.corpora.update(c=corpus(first, lines)))
    assert [store.redis.ttl(keys.blob(blob)) > 0 for blob in (first, second, lines)] == [False, True, False]
    store.update(space, lambda catalog: catalog.corpora.update(c=corpus(second, lines)))
    assert [store.redis.ttl(keys.blob(blob)) for blob in (first, second, lines)] == [-2, -1, -1]


def test_a_catalog_cannot_name_a_blob_that_has_expired(store):
    space = secrets.token_hex(4)
    with pytest.raises(blobs.Missing):
        store.update(space, lambda catalog: catalog.corpora.update(c=corpus("gone", store.stage(b"x"))))
    assert store.catalog(space).corpora == {}


def test_a_flipped_bit_is_noticed():
    stored = Codec().dump({"a": 1})
    assert Codec().load(stored, dict) == {"a": 1}
    with pytest.raises(codec.Damaged):
        Codec().decode(stored[:-1] + b"|")


def test_a_value_from_a_newer_version_is_refused():
    with pytest.raises(Refusal, match="newer Bray"):
        Codec().decode(bytes([codec.FORMAT + 1]) + Codec().encode(b"x")[1:])


def test_uploads_stop_short_of_a_full_redis():
    blobs.check_memory({"maxmemory": 0, "used_memory": 10**12}, 1)
    with pytest.raises(Refusal, match="!forget"):
        blobs.check_memory({"maxmemory": 1000, "used_memory": 850}, 100)
