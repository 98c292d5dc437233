"""Runs a worker process for each queue, and replaces any that dies or is stuck in a job."""

import contextlib
import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from typing import IO, Self

from core.deadline import DESCRIPTOR_VARIABLE, SIZE, TOO_SLOW, Deadline, Overdue
from core.engines.specs import TRAIN_QUEUES

log = logging.getLogger(__name__)
_GIVE_UP_AFTER = 3  # deaths soon after starting, in a row; then requests are refused instead of kept waiting
_SOON_SECONDS = 20
_SAVING_SECONDS = 25  # for a training to save; longer than `worker.runtime.shutdown.SAVING_SECONDS`
_WATCH_SECONDS = 0.25


class Supervisor:
    """Starts and watches workers. A worker can start before its set-up is known, so its imports overlap the bot's."""

    def __init__(self) -> None:
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._deaths: Counter[str] = Counter()
        self._setup: bytes | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed.set()
            for queue, process in self._processes.items():
                _end(process, _SAVING_SECONDS if queue in TRAIN_QUEUES and self._setup else 0)

    def start(self, *queues: str) -> None:
        with self._lock:
            for queue in queues:
                if queue not in self._processes and not self._closed.is_set():
                    self._spawn(queue)

    def set_up(self, setup: bytes) -> None:
        with self._lock:
            self._setup = setup + b"\n"
            for process in self._processes.values():
                self._send_setup(process)

    def ensure_worker(self, queue: str) -> bool:
        """Start the queue's worker if need be, and say whether it is worth waiting for."""
        if queue not in self._processes:
            self.start(queue)
        return self._deaths[queue] < _GIVE_UP_AFTER

    def _spawn(self, queue: str) -> None:
        environment = {name: value for name, value in os.environ.items() if not _is_token(name)}
        with _shared_file() as shared:
            shared.truncate(SIZE)
            deadline = Deadline(shared.fileno())
            # -P: a folder called "core" or "worker" in the current one must not be imported in place of ours.
            # A session of its own keeps Ctrl-C from the worker, and lets its children be ended with it.
            process = self._processes[queue] = subprocess.Popen(
                [sys.executable, "-P", "-m", "worker", queue],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
                pass_fds=[shared.fileno()],
                env=environment | {DESCRIPTOR_VARIABLE: str(shared.fileno())},
            )
        self._send_setup(process)
        threading.Thread(target=self._watch, args=(queue, process, deadline), daemon=True).start()

    def _send_setup(self, process: subprocess.Popen[bytes]) -> None:
        if self._setup and process.stdin:
            with contextlib.suppress(BrokenPipeError):
                process.stdin.write(self._setup)

    def _watch(self, queue: str, process: subprocess.Popen[bytes], deadline: Deadline) -> None:
        began = time.monotonic()
        overdue = _wait(process, deadline)
        _end(process)
        died_soon = not overdue and time.monotonic() - began < _SOON_SECONDS
        self._deaths[queue] = self._deaths[queue] + 1 if died_soon else 0
        if overdue and self._setup:
            log.warning("The %s worker was stuck in request %s, and is replaced.", queue, overdue.id)
            _refuse(overdue, self._setup)
        elif process.returncode < 0 and not self._closed.is_set():
            log.warning("The %s worker was ended by signal %d, and is replaced.", queue, -process.returncode)
        while not self._closed.wait(min(30, 0.2 + self._deaths[queue] / 2)):
            with self._lock, contextlib.suppress(OSError):  # there may be no memory for it yet
                if not self._closed.is_set():
                    self._spawn(queue)
                return


def _shared_file() -> IO[bytes]:
    """Open a file for a worker's deadline, in memory if possible, so that a full disk cannot stop it from starting."""
    return os.fdopen(os.memfd_create("deadline"), "r+b") if hasattr(os, "memfd_create") else tempfile.TemporaryFile()


def _wait(process: subprocess.Popen[bytes], deadline: Deadline) -> Overdue | None:
    """Wait until the worker exits, and return None, or until its job is overdue, and return that job."""
    while process.poll() is None:
        if overdue := deadline.overdue():
            return overdue
        time.sleep(_WATCH_SECONDS)
    return None


def _refuse(job: Overdue, encoded_setup: bytes) -> None:
    """Send a refusal for an overdue job. Otherwise the bot would take the job for lost and send it again."""
    # Imported late: workers are started before the bot's own imports, so that the two overlap.
    import msgspec
    from redis import RedisError

    from core.jobs import Refused
    from core.jobs.envelopes import ResultEnvelope
    from core.store.store import Store
    from core.worker_setup import WorkerSetup

    setup = msgspec.json.decode(encoded_setup, type=WorkerSetup)
    store = Store(setup.redis_url, setup.key)
    with contextlib.suppress(RedisError), store.redis:
        store.send_result(job.inbox, ResultEnvelope(job.id, Refused(TOO_SLOW)))


def _is_token(variable: str) -> bool:
    return variable.startswith("BRAY_") and variable.endswith("_TOKEN")


def _end(process: subprocess.Popen[bytes], grace_seconds: float = 0) -> None:
    """Close a worker's input, wait up to `grace_seconds` for it to exit, then kill its process group.

    A job changes nothing until its last step, so only a training needs the time, to save a checkpoint.
    """
    if process.stdin and not process.stdin.closed:
        process.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(grace_seconds)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
