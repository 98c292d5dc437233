"""Damage to the files of Bray's own Redis."""

import re
import shutil

import pytest

from bot.processes.local_redis import local_redis, repair_redis
from bot.processes.redis_files import DamagedFile, damaged_copies
from core.config import Config
from core.store import keys
from core.store.aof import request_aof_rewrite, rewrite_aof_if_due
from core.store.store import Store
from tests.support.traces import append_only_files

INCR, BASE, MANIFEST = "*.incr.aof", "*.base.rdb", "*.manifest"


def edit(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


def overwrite(marker):
    """Eight bytes, from where `marker` last is."""
    return edit(lambda data: data[: (at := data.rindex(marker))] + b"XXXXXXXX" + data[at + 8 :])


def remove(path):
    path.unlink()


HARMS = {  # the file, what happens to it, and which of the three keys a repair keeps
    "framing": (INCR, overwrite(b"$4\r\nlast"), {"base", "early"}),
    "command": (INCR, edit(lambda data: data.replace(b"SADD", b"SAXD")), {"base", "early"}),
    "zeroed command": (INCR, edit(lambda data: data.replace(b"SADD", b"S\0\0\0")), {"base", "early"}),
    "first bytes": (INCR, edit(lambda data: b"XXXXXXXX" + data[8:]), {"base"}),
    "no increment": (INCR, remove, {"base"}),
    "base value": (BASE, overwrite(b"in the base"), set()),
    "base header": (BASE, edit(lambda data: b"XXXXXXXX" + data[8:]), set()),
    "zeroed base": (BASE, edit(lambda data: data[:9] + bytes(9) + data[18:]), set()),
    "short base": (BASE, edit(lambda data: data[:-20]), set()),
    "no base": (BASE, remove, set()),
    "manifest row": (MANIFEST, overwrite(b"file "), {"base", "early", "last"}),
    "manifest name": (MANIFEST, overwrite(b"appendonly"), {"base", "early", "last"}),
    "manifest number": (MANIFEST, edit(lambda data: data.replace(b"2.base", b"3.base")), {"base", "early", "last"}),
    "joined rows": (MANIFEST, overwrite(b"b\nfile "), {"base", "early", "last"}),
    "no first row": (MANIFEST, edit(lambda data: data.splitlines(True)[1]), {"base", "early", "last"}),
    "short manifest": (MANIFEST, edit(lambda data: data.splitlines(True)[0]), {"base", "early", "last"}),
    "empty manifest": (MANIFEST, edit(lambda data: b""), {"base", "early", "last"}),
    "no manifest": (MANIFEST, remove, {"base", "early", "last"}),
}


def copied(folder):
    (copy,) = damaged_copies(folder)
    return {path.name: path.read_bytes() for path in copy.iterdir()}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A Redis folder with one key in its base file, and two in its incremental file."""
    with local_redis(data := tmp_path_factory.mktemp("whole")) as url, Store(url).redis as redis:
        redis.set("base", "in the base file")
        request_aof_rewrite(redis, 0)
        assert rewrite_aof_if_due(redis)
        redis.set("early", 1)
        redis.sadd("last", 1)
    return data / "redis"


def test_whole_files_are_not_repaired(whole):
    before = append_only_files(whole).keys()
    assert (repair_redis(whole.parent), damaged_copies(whole), append_only_files(whole).keys()) == ("", [], before)


@pytest.mark.parametrize(("pattern", "harm", "kept"), HARMS.values(), ids=HARMS)
def test_damage_is_named_and_a_repair_keeps_a_copy_and_all_that_can_be_read(whole, tmp_path, pattern, harm, kept):
    folder = shutil.copytree(whole, tmp_path / "redis")
    (path,) = (folder / "appendonlydir").glob(pattern)
    harm(path)
    damaged = append_only_files(folder)

    with pytest.raises(DamagedFile, match=re.escape(path.name)), local_redis(tmp_path):
        pass
    assert append_only_files(folder) == damaged
    assert "The damaged files are in" in repair_redis(tmp_path)
    assert copied(folder) == damaged
    with local_redis(tmp_path) as url, Store(url).redis as redis:
        assert {key for key in ("base", "early", "last") if redis.exists(key)} == kept


def test_commands_name_the_damage_and_both_cures_work(host):
    folder = host.folder / "data" / "redis"

    def block(*phrases):
        with local_redis(folder.parent) as url, (store := Store(url)).redis as redis:
            redis.set(keys.config("local"), store.codec.dump(Config(blocked=phrases)))
            redis.set("last", 1)

    def damage():
        (path,) = folder.glob(f"appendonlydir/{INCR}")
        overwrite(b"$4\r\nlast")(path)
        return path

    block("leek")
    assert host.run("backup", "saved").returncode == 0
    block("turnip")
    path, damaged = damage(), append_only_files(folder)
    for command in (("chat",), ("doctor",), ("restore", "saved")):
        refused = host.run(*command)
        said = refused.stdout + refused.stderr
        assert (refused.returncode, f"{path} is damaged" in said, "`bray repair`" in said) == (1, True, True), said
    assert (host.run("repair").returncode, copied(folder)) == (0, damaged)

    block("turnip")
    damage()
    assert (host.run("restore", "saved", "--force").returncode, len(damaged_copies(folder))) == (0, 2)
    with local_redis(folder.parent) as url:
        assert Store(url).config("local").blocked == ("leek", "turnip")
