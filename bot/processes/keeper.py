"""Runs Bray's own Redis for as long as any `bray` command uses it, however those commands end.

Each command holds a shared lock on `users.lock`, so this process gets the exclusive one when the last has gone.
"""

import fcntl
import subprocess
import sys
import threading
import time
from pathlib import Path

_STARTING_SECONDS = 30
_RETRY_SECONDS = 5


def keep(folder: Path, command: list[str]) -> int:
    with (folder / "keeper.lock").open("w") as mine, (folder / "users.lock").open("w") as users:
        try:
            fcntl.flock(mine, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return 0
        unused = threading.Thread(target=fcntl.flock, args=(users, fcntl.LOCK_EX), daemon=True)
        unused.start()
        has_run = False
        while unused.is_alive():
            # A rewrite that was cut short leaves a copy of everything, which no later erasure would reach.
            for leftover in folder.glob("temp-*"):
                leftover.unlink(missing_ok=True)
            # Redis inherits the lock, so that no second one opens its files even if this process is killed.
            redis, began = subprocess.Popen(command, pass_fds=[mine.fileno()]), time.monotonic()
            while unused.is_alive() and redis.poll() is None:
                unused.join(0.2)
            redis.terminate()
            if redis.wait() > 0 and time.monotonic() - began < _STARTING_SECONDS and not has_run:
                return redis.returncode  # it refuses to run, and the command that started it says so
            has_run = True
            unused.join(_RETRY_SECONDS if redis.returncode > 0 else 0)
        fcntl.flock(mine, fcntl.LOCK_UN)  # before `users`, or a new command would find no keeper
        return 0


if __name__ == "__main__":
    sys.exit(keep(Path(sys.argv[1]), sys.argv[2:]))
