"""Runs Bray's own Redis until the last `bray` command has exited, however those commands end.

Each command holds a shared lock on `USERS_LOCK`, so this process gets the exclusive lock when the last has exited. It
is a script that needs only the standard library. `keeper_thread` starts it, and starts another if it ends early.
"""

import contextlib
import fcntl
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO

USERS_LOCK = "users.lock"
# Redis inherits this lock, so no second one opens its files even if the keeper is killed. The file keeps the name that
# release 0.2.0 locks.
SERVER_LOCK = "keeper.lock"
REDIS_FAILED, REDIS_KILLED = 1, 2  # exit statuses
_POLL_SECONDS = 0.05


def keep(folder: Path, address: Path, command: list[str]) -> int:
    # A signal to all of Bray's processes must not stop Redis, as commands may still be saving. Unlike SIG_IGN,
    # a handler is not inherited by Redis.
    for stop in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(stop, lambda *_: None)
    with (folder / USERS_LOCK).open("w") as users, (folder / SERVER_LOCK).open("w") as server:
        used = threading.Thread(target=fcntl.flock, args=(users, fcntl.LOCK_EX), daemon=True)
        used.start()
        while not try_lock(server):  # a Redis has outlived its keeper, so this keeper takes over
            if not used.is_alive():
                request(address, b"SHUTDOWN")
            time.sleep(_POLL_SECONDS)
        if not used.is_alive():
            return 0
        # An interrupted append-only file rewrite leaves a copy of everything, which no later erasure would reach.
        for leftover in folder.glob("temp-*"):
            leftover.unlink(missing_ok=True)
        redis = subprocess.Popen(command, pass_fds=[server.fileno()])
        while used.is_alive() and redis.poll() is None:
            used.join(_POLL_SECONDS)
        redis.terminate()
        status = redis.wait()
        return REDIS_FAILED if status > 0 else REDIS_KILLED if status < 0 else 0


def request(address: Path, command: bytes) -> bytes:
    """Send Redis a command. Return the start of its reply, or b"" if there is none."""
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(1)
        connection.connect(str(address))
        connection.sendall(command + b"\r\n")
        return connection.recv(64)
    return b""


def try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(keep(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
