import hashlib
import io
import os
import secrets
import tracemalloc

import pytest

from core.corpora.catalog import Corpus, Source
from core.errors import Refusal
from core.store import blobs, keys
from core.store.backups.backing_up import back_up
from core.store.backups.backup_file import MAGIC, Reader, Writer
from core.store.codec import FORMAT, Codec
from core.store.store import Store
from tests.support.backups import backed_up, lose

KEY = bytes(32)


@pytest.fixture
def store(stack):
    return Store(stack.url)


@pytest.fixture
def space(store):
    yield (space := f"saved-{secrets.token_hex(4)}")
    lose(store, space)


def put(store, space, name, text):
    source = Source("a.txt", "prose", "", "", store.stage(text), 1, len(text))
    store.update(space, lambda catalog: catalog.put(name, Corpus(name, (source,))))
    return source.blob


def verify(backup, key=None):
    return [space_data for space_data, _ in Reader(io.BytesIO(backup), Codec(key)).verified()]


def test_blobs_that_are_freed_while_it_copies_leave_no_hole_and_no_trace(store, space, monkeypatch):
    put(store, space, "still", b"unchanging")
    put(store, space, "busy", b"version 0")
    lindex, versions, reads = store.redis.lindex, iter(range(1, 6)), []

    def while_a_channel_is_learned(key, place):
        if version := next(versions, None):
            put(store, space, "busy", b"version %d" % version)
        reads.append(chunk := lindex(key, place))
        return chunk

    monkeypatch.setattr(store.redis, "lindex", while_a_channel_is_learned)
    backup = backed_up(store, space)
    assert verify(backup)[0].catalog == store.catalog(space)
    assert (backup.count(b"version "), backup.count(b"version 5"), backup.count(b"unchanging")) == (1, 1, 1)
    assert sum(b"unchanging" in chunk for chunk in reads if chunk) == 1


def test_lost_lines_are_refused_so_that_the_last_good_backup_stays(store, space):
    store.redis.unlink(keys.blob(put(store, space, "farm", b"lines")))
    with pytest.raises(Refusal, match=f"{space} is damaged"):
        backed_up(store, space)


def test_memory_does_not_grow_with_a_blob(store, space, tmp_path):
    put(store, space, "farm", os.urandom(20 * blobs.CHUNK))
    tracemalloc.start()
    with (tmp_path / "backup").open("w+b") as file, (tmp_path / "scratch").open("w+b") as scratch:
        back_up(store, space, writer := Writer(file, store.codec), scratch)
        writer.finish()
        [(_, place)] = Reader(file, store.codec).verified()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * blobs.CHUNK < 20 * blobs.CHUNK < len(place)


def test_every_flipped_bit_and_every_cut_is_noticed(store, space):
    put(store, space, "farm", b"lines")
    backup = backed_up(store, space)
    for at in range(len(backup)):
        flipped = backup[:at] + bytes([backup[at] ^ 1 << at % 8]) + backup[at + 1 :]
        for spoiled in (flipped, backup[:at], backup + bytes(at + 1)):
            with pytest.raises(Refusal, match=r"damaged or cut short|not a Bray backup"):
                verify(spoiled)


def test_with_a_key_not_even_a_name_can_be_read_and_no_other_key_opens_it(store, space, stack):
    put(store, space, "farm", b"plain lines")
    backup = backed_up(Store(stack.url, KEY), space)
    assert (b"plain lines" in backup, space.encode() in backup) == (False, False)
    assert verify(backup, KEY)[0].space == space
    for key, says in ((None, "is not set"), (b"x" * 32, "is not the key")):
        with pytest.raises(Refusal, match=says):
            verify(backup, key)


def test_a_newer_format_is_refused(store, space):
    body = bytearray(backed_up(store, space)[:-32])
    body[len(MAGIC) + 4] = FORMAT + 1
    with pytest.raises(Refusal, match="Upgrade Bray"):
        verify(body + hashlib.sha256(body).digest())
