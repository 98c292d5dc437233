"""Time, memory and size of `bray backup` and `bray restore`: python -m benchmarks.backup FILE [--spaces N]

Every space gets its own copy of the corpus that FILE makes. The store is encrypted.
"""

import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from msgspec.structs import replace

from bot.processes.local_redis import local_redis
from core.limits import MB
from core.settings import Settings
from core.store.store import Store

SECRET = "the key of the benchmark"


def bray(data, *arguments):
    """Gives its seconds on the clock, its seconds of CPU and its peak memory in MB; Redis is not counted."""
    env = os.environ | {"BRAY_DATA_DIR": str(data), "BRAY_ENCRYPTION_KEY": SECRET}
    began = time.monotonic()
    process = subprocess.Popen([Path(sys.executable).with_name("bray"), *arguments], env=env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / MB


def multiply(store, count):
    corpus = store.catalog("local").require("copied")
    lines, model = store.read(corpus.sources[0].blob), store.read(corpus.model)
    for number in range(1, count):
        source = replace(corpus.sources[0], blob=store.stage(lines, compress=True))
        copy = replace(corpus, sources=(source,), model=store.stage(model))
        store.update(f"discord:{number}", lambda catalog, copy=copy: catalog.put(copy.name, copy))
    return corpus.words * count


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--spaces", type=int, default=1000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        old, new, saved = (Path(folder, name) for name in ("old", "new", "saved"))
        with local_redis(old) as url:
            bray(old, "train", "copied", given.file)
            words = multiply(Store(url, Settings(_env_file=None, encryption_key=SECRET).key), given.spaces)
            rows = {"backup": bray(old, "backup", saved)}
        with local_redis(new):
            rows["restore"] = bray(new, "restore", saved)
        print(f"{given.spaces:,} spaces, {words:,} words, a file of {saved.stat().st_size / MB:,.0f} MB")
    for name, (clock, cpu, peak) in rows.items():
        print(f"{name}: {clock:.1f} s, {cpu:.1f} s of CPU, {peak:.0f} MB at most")


if __name__ == "__main__":
    main()
