"""Something that is stored goes bad. Each of these takes a rig, and says what it saw."""

import signal
import time

from benchmarks.faults import texts
from benchmarks.faults.rig import PATIENCE, SPACE, send
from benchmarks.faults.signs import Signs
from core.store import keys
from core.store.codec import is_encrypted
from tests.support.processes import wait_for
from tests.support.traces import in_memory, new_word


def corrupt(redis, key):
    """One bit."""
    listed = redis.type(key) == b"list"
    value = redis.lindex(key, 0) if listed else redis.get(key)
    value = value[:-1] + bytes([value[-1] ^ 1])
    redis.lset(key, 0, value) if listed else redis.set(key, value)


def lose(redis, key):
    assert redis.delete(key)


def spoil(rig, harm, key):
    """Workers' caches must not hide it."""
    harm(rig.store.redis, key)
    rig.store.redis.publish(keys.FREED, f'["{SPACE}", "{key.rpartition(":")[2]}"]')
    time.sleep(0.1)


def bad_model(rig):
    """A model or a catalog is corrupt, or missing"""
    rig.must(f"!train farm {rig.file('farm.txt', texts.script(2_000))}")
    line, slowest = rig.must("!speak farm --seed 1")["text"], 0
    for harm in (corrupt, lose):
        for key in (keys.blob(rig.catalog.require("farm").model), keys.catalog(SPACE)):
            spoil(rig, harm, key)
            reply = rig.must("!speak farm --seed 1")
            assert reply["text"] == line
            slowest = max(slowest, reply["ms"])
    rig.must("!forget farm --yes")
    return f"The same seed gave the same line, after {slowest:.0f} ms at most"


def bad_lines(rig):
    """Some lines of a chat are corrupt, and a member erases theirs"""
    word, other = new_word(), new_word()
    for name in ("first.csv", "second.csv"):
        rig.must(f"!train society {rig.file(name, texts.export(200, word, other + name[0]))}")
    spoil(rig, corrupt, keys.blob(rig.catalog.require("society").sources[0].blob))
    rig.must("!privacy erase")
    assert in_memory(rig.url, word, rig.store.codec.key) == []
    assert [(one.name, one.lines) for one in rig.catalog.require("society").sources] == [("second.csv", 100)]
    rig.must("!privacy optin")
    return "The file that could not be read was dropped, and the erasure was finished"


def bad_rnn(rig):
    """An RNN's weights are corrupt, or missing"""
    rig.start("bray worker rnn")
    wait_for(lambda: rig.store.redis.exists(keys.heartbeat("rnn-train")), PATIENCE)
    rig.must(f"!train net {rig.file('net.txt', texts.script(300))} --minutes 0.01")
    for harm in (corrupt, lose):
        old = rig.catalog.trained_models["net"]
        spoil(rig, harm, keys.blob(old.weights))
        rig.must("!speak net --engine rnn")
        wait_for(lambda: rig.catalog.trained_models.get("net", old) != old, PATIENCE)  # noqa: B023
        assert rig.must("!speak net --engine rnn")["note"] == ""
    return "The Markov model answered, and the RNN was trained again"


def key_added(rig):
    """Bray is killed while it encrypts a store that had no key"""
    redis, word = rig.store.redis, new_word()
    for number in range(40):
        rig.must(f"!train c{number} {rig.file('c.txt', texts.script(40, f'{word}{number}'))}")
    line = rig.must("!speak c7 --seed 1")["text"]
    rig.stop("bot", "bray worker")
    rig.add_key()

    def sealed():
        return [is_encrypted(redis.lindex(keys.blob(blob), 0)) for blob in rig.catalog.blobs]

    shares = []
    for victim in ("bot", "redis"):
        with Signs(redis) as signs:
            rig.start("bot")
            signs.wait_for(["blob lset"] * (10 + sum(sealed()) * bool(shares)))
            send(signal.SIGKILL, rig.find(victim))
        rig.processes[victim].wait()
        rig.stop("bot")
        rig.start("redis")
        shares.append(sum(sealed()) / len(sealed()))
    assert 0 < shares[0] < 1
    rig.start("bray worker", "bot")
    assert rig.until("!speak c7 --seed 1")["text"] == line
    assert all(sealed()) and in_memory(rig.url, word, rig.store.codec.key)
    wait_for(lambda: word.encode() not in rig.disk, PATIENCE)
    return (
        f"After kills at {shares[0]:.0%} and {shares[1]:.0%}, the next start finished, and no plain text stayed on disk"
    )
