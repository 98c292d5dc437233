"""Redis runs out of memory, or of disk. Each of these takes a rig, and says what it saw."""

import contextlib
import os
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path

from benchmarks.faults import texts
from benchmarks.faults.rig import PATIENCE
from tests.support.processes import wait_for
from tests.support.traces import in_memory, new_word


def redis_full(rig):
    """Redis is full"""
    redis, word = rig.store.redis, new_word()

    def used():
        return redis.info("memory")["used_memory"]

    def training(number):
        return f"!train f{number} {rig.file('f.txt', texts.script(2_000, f'wool{number}'))}"

    rig.must(f"!train club {rig.file('club.csv', texts.export(20_000, word))}")
    rig.must(training(0))
    rig.must(training(1))
    redis.config_set("maxmemory", limit := used() + 4_000_000)
    try:
        reply = next(one for one in map(rig.say, map(training, count(2))) if not one["ok"])
        assert "nearly full" in reply["text"], reply["text"]
        rig.must("!speak f0")
        before = used()
        assert "erased 10," in rig.must("!privacy erase")["text"]  # its new model is larger than the room left
        assert in_memory(rig.url, word, rig.store.codec.key) == []
        rig.must("!forget f1 --yes")
        freed = before - used()
        assert freed > 0

        redis.config_set("maxmemory", int(0.95 * used()))  # past the brim, Redis refuses every job
        began = time.monotonic()
        rig.until("!forget club --yes")
        seconds = time.monotonic() - began
        rig.until("!speak f0")
        redis.config_set("maxmemory", 2 * limit)
        rig.must("!train again f.txt")
    finally:
        redis.config_set("maxmemory", 0)
    rig.must("!privacy optin")
    return (
        f"Uploads stopped with a message, and speaking went on. An erasure and a `!forget` freed {freed / 1e6:.1f} MB. "
        f"With the limit set below what was in use, `!forget` worked after {seconds:.1f} s"
    )


def disk_full(rig):
    """Redis's disk is full"""
    rig.must(f"!train farm {rig.file('farm.txt', texts.script(2_000))}")
    rig.store.redis.bgrewriteaof()  # only a file that was begun by a rewrite is left with a gap
    wait_for(lambda: not rig.store.redis.info()["aof_rewrite_in_progress"])
    fill(filler := rig.redis_dir / "filler")
    reply = rig.say(f"!train more {rig.file('more.txt', texts.script(2_000, 'fleece'))}")
    assert not reply["ok"] and "disk" in reply["text"], reply["text"]
    assert not rig.say("!config cooldown 9")["ok"]
    time.sleep(20)  # long enough for every worker to find out
    assert "disk" in (reply := rig.say("!speak farm"))["text"], reply["text"]
    filler.unlink()
    began = time.monotonic()
    rig.until("!speak farm")
    rig.until("!train more more.txt")
    seconds = time.monotonic() - began
    rig.stop("redis")
    rig.start("redis")
    rig.until("!speak more")
    return (
        f"Nothing was acknowledged, and replies named the disk. All worked {seconds:.1f} s after there was room, "
        "and Redis could start again from its file"
    )


def no_room_to_rewrite(rig):
    """The disk has no room for a second append-only file"""
    word = new_word()
    rig.must(f"!train noise {rig.file('noise.txt', texts.script(20_000))}")
    rig.must(f"!train gone {rig.file('gone.txt', texts.script(20, word))}")
    blob = rig.catalog.require("gone").sources[0].blob.encode()
    fill(filler := rig.redis_dir / "filler")
    os.truncate(filler, filler.stat().st_size - 200_000)
    rig.must("!forget gone --yes")
    wait_for(lambda: "would not rewrite" in rig.log, PATIENCE)
    rig.must("!speak noise")
    assert blob in rig.disk
    filler.unlink()
    began = time.monotonic()
    wait_for(lambda: blob not in rig.disk, PATIENCE)
    return f"The log said so. Forgotten text left the disk {time.monotonic() - began:.0f} s after there was room"


@contextlib.contextmanager
def small_disk(megabytes=32):
    """A tmpfs, or None without the right to mount one."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
        if subprocess.run(command, capture_output=True).returncode:
            yield None
            return
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


def fill(path):
    """Only ever on a `small_disk`."""
    assert os.path.ismount(path.parent)
    with contextlib.suppress(OSError), path.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(1 << 16))
