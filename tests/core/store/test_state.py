"""A new kind of record gets erasure, wipes and backups from its row in the table alone."""

import secrets
import time

import msgspec
import pytest

from core.store import state
from core.store.events import EventQueue
from core.store.snapshot import Snapshot, SpaceData
from core.store.store import Store


class Note(msgspec.Struct):
    user: str
    text: str


@pytest.fixture(params=[0, 10], ids=["keyed", "log"])
async def notes(request, monkeypatch, router, stack):
    def erase(note, member):
        return None if member in (None, note.user) else note

    kind, space = state.Kind("notes", Note, 60, True, erase, request.param), secrets.token_hex(4)
    monkeypatch.setattr(state, "KINDS", (*state.KINDS, kind))
    client = router.services.store.state
    for where, user in ((space, "ann"), (space, "bob"), (f"{space}:other", "ann")):
        note = Note(user, "hay")
        await (client.append(kind, where, note, time.time()) if kind.log_length else client.put(kind, where, note))
    return Store(stack.url), kind, space


def writers(store, kind, space):
    return sorted(row.record.user for row in state.read_rows(store.redis, store.codec, kind, space))


def test_an_erasure_and_a_wipe_reach_them_in_one_space_only(notes):
    store, kind, space = notes
    store.erase_requests(space, "ann")
    assert writers(store, kind, space) == ["bob"]
    EventQueue(store).wipe(space)
    assert (writers(store, kind, space), writers(store, kind, f"{space}:other")) == ([], ["ann"])


@pytest.mark.parametrize(("erased", "back"), [(False, ["ann", "bob"]), (True, [])])
def test_a_backup_brings_them_back_with_their_expiry_unless_they_were_erased(notes, erased, back):
    store, kind, space = notes
    saved = msgspec.json.decode(msgspec.json.encode(Snapshot(store, space).space_data()), type=SpaceData)
    store.redis.unlink(*state.keys_of(store.redis, kind, space))
    pipe = store.redis.pipeline()
    state.write_rows(
        pipe, store.codec, kind, space, state.missing_rows(kind, saved.records["notes"], [], [None] * erased)
    )
    pipe.execute()
    assert writers(store, kind, space) == back
    assert all(0 < store.redis.ttl(key) <= 60 for key in state.keys_of(store.redis, kind, space) if back)
