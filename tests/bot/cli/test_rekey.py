"""`bray rekey`."""

import asyncio
import itertools
import re
import signal
import struct
import zlib

import psutil
import pytest
from redis import Redis

from bot.processes import keeper
from bot.processes.local_redis import local_redis
from core.errors import Refusal
from core.settings import Settings
from core.store import keys
from core.store.async_store import AsyncStore
from core.store.codec import FORMAT, Codec, Damaged, Locked
from core.store.key_check import KeyChangeUnfinished
from core.store.opening import open_store
from core.store.rekeying import change_key
from core.store.store import Store
from tests.support.processes import ask, wait_for
from tests.support.traces import append_only_files

OLD, NEW = {"BRAY_ENCRYPTION_KEY": "the key that has leaked"}, {"BRAY_ENCRYPTION_KEY": "the key that replaces it"}
BOTH = NEW | {"BRAY_OLD_ENCRYPTION_KEY": OLD["BRAY_ENCRYPTION_KEY"]}
OLD_KEY, NEW_KEY = (Settings(_env_file=None, encryption_key=one["BRAY_ENCRYPTION_KEY"]).key for one in (OLD, NEW))
SPEAK = "!speak Cat --seed 1"


@pytest.fixture
def url(tmp_path):
    with local_redis(tmp_path / "data") as url:
        yield url


def fill(url):
    """A small store under the old key, with a value of each Redis type."""
    redis, encode = Store(url).redis, Codec(OLD_KEY).encode
    redis.flushall()
    open_store(redis, Codec(OLD_KEY))
    redis.set(keys.config("a"), encode(b"string"))
    redis.hset(keys.members("a"), "ann", encode(b"hash"))
    redis.rpush(keys.blob("b"), encode(b"first", compress=True), encode(b"second"))
    redis.pipeline().zadd(keys.state("audit", "a"), {encode(b"zset"): 5}).expire(
        keys.state("audit", "a"), 1000
    ).execute()
    for transient in (keys.inbox("i"), "speak"):
        redis.rpush(transient, encode(b"transient"))
    return redis


def contents(redis, key):
    stored = [redis.get(keys.config("a")), redis.hget(keys.members("a"), "ann"), *redis.lrange(keys.blob("b"), 0, -1)]
    return [bytes(Codec(key).decode(one)) for one in (*stored, *redis.zrangebyscore(keys.state("audit", "a"), 5, 5))]


def opens_on_disk(folder, key):
    """How many values in the append-only files this key opens. Each is found by its header and its checksum."""
    count = 0
    for data in append_only_files(folder / "data" / "redis").values():
        for header in re.finditer(rb"(?=%c[\x02\x03])" % FORMAT, data):
            start, checksum = header.start(), 0
            for end in range(start + 6, min(len(data), start + 200)):
                checksum = zlib.crc32(data[end : end + 1], checksum)
                if struct.pack(">I", checksum) == data[start + 2 : start + 6]:
                    try:
                        Codec(key).decode(data[start : end + 1])
                        count += 1
                    except Locked:
                        pass
    return count


def test_the_key_changes_under_a_frozen_bray_and_an_older_backup_still_restores(host, url):
    process = host.start("chat", "--json", **OLD)
    line = ask(process, SPEAK)["text"]
    assert host.run("backup", "saved", **OLD).returncode == 0
    assert opens_on_disk(host.folder, OLD_KEY)

    frozen = [process, *(child for child in process.children(recursive=True) if "worker" in child.cmdline())]
    for one in frozen:
        one.send_signal(signal.SIGSTOP)
    try:
        redis = Store(url).redis
        redis.delete(*redis.keys(keys.ALL_HEARTBEATS))  # as if they had been frozen for a while
        assert "encrypted everything with the new key" in host.run("rekey", **BOTH).stdout
        print("!block turnip", file=process.stdin, flush=True)
    finally:
        for one in frozen:
            one.send_signal(signal.SIGCONT)
    assert (process.wait(30), "is not the key" in process.stderr.read()) == (1, True)
    assert (opens_on_disk(host.folder, OLD_KEY), bool(opens_on_disk(host.folder, NEW_KEY))) == (0, True)

    assert "BRAY_OLD_ENCRYPTION_KEY" in host.run("restore", "saved", "--force", **NEW).stderr
    assert "Restored" in host.run("restore", "saved", "--force", **BOTH).stdout
    assert host.chat(SPEAK, **NEW)[0]["text"] == line
    assert opens_on_disk(host.folder, OLD_KEY) == 0


@pytest.mark.parametrize(
    ("command", "env", "says"),
    [
        (["spaces"], BOTH, "is not the key"),
        (["rekey"], NEW, "Neither"),
        (["rekey"], BOTH | OLD, "no new key"),
        (["rekey", "a-secret"], BOTH, "takes no arguments"),
    ],
)
def test_a_wrong_key_or_an_argument_changes_nothing(host, url, command, env, says):
    redis = fill(url)
    before = {key: redis.dump(key) for key in redis.keys(keys.EVERYTHING) if key != keys.AOF_REWRITES.encode()}
    refused = host.run(*command, **env)
    assert (bool(refused.returncode), says in refused.stderr, "a-secret" in refused.stderr) == (True, True, False)
    assert {key: redis.dump(key) for key in before} == before


def test_a_running_bray_stops_the_change(url, monkeypatch):
    redis = fill(url)
    redis.set(keys.heartbeat("bot"), 1)
    monkeypatch.setattr("core.store.rekeying.HEARTBEAT_SECONDS", -1)
    with pytest.raises(Refusal, match="Bray is running"):
        change_key(redis, NEW_KEY, OLD_KEY)
    assert opening(url, OLD_KEY) == "opens"


def test_a_change_that_stops_before_any_one_command_is_finished_by_the_next(url, tmp_path, monkeypatch):
    redis = fill(url)
    expected, states = contents(redis, OLD_KEY), set()
    connection = redis.connection_pool.connection_class
    send = connection.send_packed_command
    for last in itertools.count():
        fill(url)
        sent = itertools.count()

        def send_until_killed(*arguments, sent=sent, last=last, **options):
            if next(sent) >= last and b"UNWATCH" not in b"".join(arguments[1]):  # which only tidies up
                raise KeyboardInterrupt
            send(*arguments, **options)

        with monkeypatch.context() as patch, Redis.from_url(url) as doomed:
            patch.setattr(connection, "send_packed_command", send_until_killed)
            try:
                change_key(doomed, NEW_KEY, OLD_KEY)
                break
            except KeyboardInterrupt:
                pass
        state = tuple(opening(url, key) for key in (OLD_KEY, NEW_KEY))
        states.add(state)
        if "opens" in state:
            assert contents(redis, OLD_KEY if state[0] == "opens" else NEW_KEY) == expected
        change_key(redis, NEW_KEY, OLD_KEY if state[0] == "opens" else None)
        assert contents(redis, NEW_KEY) == expected
        assert (redis.ttl(keys.state("audit", "a")) > 0, redis.exists(keys.inbox("i"), "speak")) == (True, 0)
        assert opens_on_disk(tmp_path, OLD_KEY) == 0
    assert states == {("opens", Locked), (Locked, KeyChangeUnfinished), (Locked, "opens")}


def opening(url, key):
    try:
        with (store := Store(url, key)).redis:
            store.redis.ping()
    except Refusal as refusal:
        return type(refusal)
    return "opens"


@pytest.mark.parametrize("victim", ["bray", "redis"])
def test_a_real_kill_half_way_loses_nothing(host, url, victim):
    redis, chunks = fill(url), [b"%d" % number for number in range(1500)]
    redis.rpush(keys.blob("long"), *map(Codec(OLD_KEY).encode, chunks))
    last, server = redis.lindex(keys.blob("long"), -1), redis.info()["process_id"]
    process = host.start("rekey", **BOTH)
    wait_for(lambda: redis.lindex(keys.blob("long"), -1) != last)
    (process if victim == "bray" else psutil.Process(server)).kill()
    assert process.wait(60) != 0
    wait_for(lambda: keeper.request(url.removeprefix("unix://"), b"PING") == b"+PONG\r\n")
    assert opening(url, NEW_KEY) == KeyChangeUnfinished
    assert change_key(Store(url).redis, NEW_KEY, None)
    assert [Codec(NEW_KEY).decode(one) for one in Store(url).redis.lrange(keys.blob("long"), 0, -1)] == chunks


async def test_connections_with_the_old_key_cannot_write_afterwards(url):
    redis, store, async_store = fill(url), Store(url, OLD_KEY), AsyncStore(url, OLD_KEY)
    assert store.redis.ping() and await async_store.redis.ping()
    await asyncio.to_thread(change_key, redis, NEW_KEY, OLD_KEY)
    for _ in range(2):
        with pytest.raises(Locked):
            store.stage(b"late")
        with pytest.raises(Locked):
            await async_store.settings.configure("late", lambda config: config)
    await async_store.aclose()
    assert (redis.keys(keys.blob("*")), redis.exists(keys.config("late"))) == ([keys.blob("b").encode()], 0)


def test_a_damaged_value_stays_damaged_and_keeps_none_of_its_text(url):
    redis = fill(url)
    redis.set(keys.config("a"), damaged := redis.get(keys.config("a"))[:-1])
    change_key(redis, NEW_KEY, OLD_KEY)
    assert damaged[6:] not in redis.get(keys.config("a"))
    with pytest.raises(Damaged):
        Store(url, NEW_KEY).config("a")


@pytest.mark.parametrize(
    ("forbidden", "says", "key"),
    [("client|kill", "changed nothing", OLD_KEY), ("bgrewriteaof", "still opens", NEW_KEY)],
)
def test_a_redis_that_forbids_a_command_is_named(url, forbidden, says, key):
    redis = fill(url)
    redis.execute_command("ACL", "SETUSER", "default", f"-{forbidden}")
    with pytest.raises(Refusal, match=says):
        change_key(redis, NEW_KEY, OLD_KEY)
    assert opening(url, key) == "opens"
