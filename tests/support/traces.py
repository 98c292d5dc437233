"""Searches everything that Redis holds for a word, in memory and on disk."""

import asyncio
import secrets

from core.store.codec import Damaged
from core.store.store import Store
from tests.support.processes import wait_for


def new_word():
    """It is nowhere else."""
    return "zq" + "".join(secrets.choice("bcdfghjk") for _ in range(10))


def in_memory(url, word, key=None):
    """The keys that hold it, whether compressed, encrypted or plain."""
    store, found = Store(url, key), []
    for name in store.redis.scan_iter(count=1000):
        for value in _values(store.redis, name):
            try:
                value = bytes(store.codec.decode(value))
            except Damaged:
                value = bytes(value)
            if word.encode() in value.lower():
                found.append(name.decode())
    return found


def append_only_files(redis_dir):
    """What each holds, by name."""
    try:
        return {path.name: path.read_bytes() for path in redis_dir.glob("appendonlydir/*")}
    except FileNotFoundError:  # a rewrite has just ended
        return append_only_files(redis_dir)


def on_disk(data_dir, word):
    return [name for name, data in append_only_files(data_dir / "redis").items() if word.encode() in data.lower()]


async def assert_gone(stack, word):
    """From memory at once, and from the append-only file soon."""
    assert in_memory(stack.url, word) == []
    await asyncio.to_thread(wait_for, lambda: not on_disk(stack.settings.data_dir, word))


def _values(redis, name):
    match redis.type(name):
        case b"string":
            return [redis.get(name) or b""]
        case b"list":
            return redis.lrange(name, 0, -1)
        case b"hash":
            return redis.hvals(name)
        case b"zset":
            return redis.zrange(name, 0, -1)
    return []
