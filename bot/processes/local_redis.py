"""Bray's own Redis: private to the user, on a Unix socket, and shared by every `bray` command that runs."""

import contextlib
import fcntl
import hashlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from urllib.parse import quote

from bot.processes import keeper, redis_files
from bot.processes.keeper_thread import KeeperThread, server_path
from core.errors import Refusal

_WAIT_SECONDS = 30
_MOST_REPAIRS = 10


@contextlib.contextmanager
def local_redis(data_dir: Path) -> Iterator[str]:
    """Start or share the local Redis, and yield its URL. The last command to exit waits until Redis has stopped."""
    folder = redis_folder(data_dir)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        peers, users = (folder / "peers.lock").open("w"), (folder / keeper.USERS_LOCK).open("w")
    except OSError as error:
        raise Refusal(f"I cannot write to {folder} ({error.strerror}). Set BRAY_DATA_DIR to another folder.") from None
    with peers, users:
        # The keeper waits to lock `users`. Nothing waits on `peers`, so locking it shows that this command is the last.
        fcntl.flock(peers, fcntl.LOCK_SH)
        fcntl.flock(users, fcntl.LOCK_SH)
        address = _socket_path(folder)
        keepers = KeeperThread(folder, address)
        keepers.start()
        try:
            _wait_until_loaded(address, keepers)
            yield f"unix://{quote(str(address))}"
        finally:
            keepers.leaving.set()
            fcntl.flock(users, fcntl.LOCK_UN)
            if _alone(peers):
                keepers.join(_WAIT_SECONDS)


def repair_redis(data_dir: Path) -> str:
    """Repair Redis's files until it starts. Return a report, which is empty if nothing was damaged."""
    folder, copy, report = redis_folder(data_dir), None, []
    for _ in range(_MOST_REPAIRS):
        try:
            with local_redis(data_dir):
                break
        except redis_files.DamagedFile as damage:
            try:
                with (folder / keeper.SERVER_LOCK).open("w") as server:
                    if keeper.try_lock(server):  # otherwise another command is trying to start it just now
                        copy = copy or redis_files.copy_aside(folder)
                        report.append(redis_files.repair(folder, damage, server_path()))
            except OSError as error:
                raise Refusal(f"I cannot repair {folder} ({error.strerror}). It needs room for a copy.") from None
    else:
        raise Refusal(f"I could not repair Redis's files. See {folder / 'redis.log'}; the originals are in {copy}")
    if copy:
        report.append(f"The damaged files are in {copy}. No erasure reaches them, so delete them once Bray works.")
    return "\n".join(report)


def redis_folder(data_dir: Path) -> Path:
    return data_dir / "redis"


def _socket_path(folder: Path) -> Path:
    """Return the socket's path: in the data folder, or in /tmp if that path is too long or needs quoting in a URL."""
    path = folder.resolve() / "redis.sock"
    if len(bytes(path)) < 100 and quote(str(path)) == str(path):
        return path
    private = Path("/tmp", f"bray-{os.getuid()}")
    private.mkdir(mode=0o700, exist_ok=True)
    if private.lstat().st_uid != os.getuid() or private.lstat().st_mode & 0o077:
        raise Refusal(f"{private} is open to other users. Remove it, or set BRAY_DATA_DIR to a short, plain path.")
    return private / f"{hashlib.sha256(bytes(path)).hexdigest()[:16]}.sock"


def _wait_until_loaded(address: Path, keepers: KeeperThread) -> None:
    """Wait until Redis answers a PING. It opens its socket before it loads its files, so connecting proves nothing."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        reply = keeper.request(address, b"PING")
        if reply.startswith(b"-LOADING"):  # a large store may take any time
            deadline = time.monotonic() + _WAIT_SECONDS
        elif reply:
            return
        if keepers.failure or time.monotonic() > deadline:
            raise keepers.failure or keepers.did_not_start()
        time.sleep(0.005)


def _alone(peers: IO[str]) -> bool:
    fcntl.flock(peers, fcntl.LOCK_UN)
    return keeper.try_lock(peers)
