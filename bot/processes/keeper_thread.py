"""Starts the keeper of Bray's own Redis, and another whenever it ends while Redis is needed or still running."""

import fcntl
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO

from bot.processes import keeper
from bot.processes.install import find_server, install_command
from bot.processes.redis_files import check_manifest, damage_in_log
from core.errors import Refusal

_LOCK = "keeper-process.lock"  # held by the one keeper that is alive
_PAUSE_SECONDS = {keeper.REDIS_FAILED: 5, keeper.REDIS_KILLED: 0.1}
_OPTIONS = {
    "port": "0",
    "unixsocketperm": "700",
    "appendonly": "yes",
    "save": "",
    "maxmemory-policy": "noeviction",
    "sanitize-dump-payload": "yes",  # so that Redis reports a damaged base file, and does not crash on it
    "loglevel": "warning",
}


class KeeperThread(threading.Thread):
    """A thread in every `bray` command. It waits for the keeper's lock, then starts a keeper that inherits it."""

    def __init__(self, folder: Path, address: Path) -> None:
        super().__init__(daemon=True)
        self._folder, self._address, self._log = folder, address, folder / "redis.log"
        self.leaving = threading.Event()  # once it is set, the thread ends when Redis has stopped
        self.failure: Refusal | None = None  # why Redis last stopped or could not be started

    def run(self) -> None:
        while True:
            try:
                with (self._folder / _LOCK).open("w") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX)
                    if self.leaving.is_set() and not self._redis_is_running():
                        return
                    status = self._run_keeper(lock)
            except (Refusal, OSError) as error:
                self.failure = error if isinstance(error, Refusal) else Refusal(f"I cannot start Redis: {error}")
                if self.leaving.is_set():
                    return
                status = keeper.REDIS_FAILED
            self.leaving.wait(_PAUSE_SECONDS.get(status, 0))

    def did_not_start(self) -> Refusal:
        return Refusal(f"Redis did not start. Its reason is in {self._log}")

    def _redis_is_running(self) -> bool:
        with (self._folder / keeper.SERVER_LOCK).open("w") as server:
            return not keeper.try_lock(server)

    def _run_keeper(self, lock: IO[str]) -> int:
        if not self._redis_is_running():
            check_manifest(self._folder)
        options = _OPTIONS | {"unixsocket": str(self._address)}
        redis = [server_path(), *(word for name, value in options.items() for word in (f"--{name}", value))]
        with self._log.open("a+b") as log:
            start = log.tell()
            status = subprocess.call(
                [sys.executable, "-I", "-S", keeper.__file__, str(self._folder), str(self._address), *redis],
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                start_new_session=True,
            )
            if status > 0:
                log.seek(start)
                self.failure = damage_in_log(self._folder, log.read()) or self.did_not_start()
        return status


def server_path() -> str:
    if not (server := find_server()):
        how = f"Install it with: {command}" if (command := install_command()) else "Install Redis 7 or later."
        raise Refusal(f"Bray needs a Redis server, and none is on PATH. {how}")
    return os.path.abspath(server)  # noqa: PTH100 (do not resolve links: Redis acts on its program name)
