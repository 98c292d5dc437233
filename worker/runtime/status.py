"""A worker's status, for its background threads. A worker that forks runs those threads in a separate process."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Callable

import msgspec
from celery import signals
from celery.worker import state

_REPORT_SECONDS = 0.1
_STALE_SECONDS = 3


class Status(msgspec.Struct):
    pid: int
    ready: bool  # Celery has begun to take jobs
    held: list[str]  # the ids of the jobs that it has taken and not finished
    taken: int  # jobs so far


StatusSource = Callable[[], Status | None]  # None if the worker has stopped reporting
_ready = threading.Event()


@signals.worker_ready.connect  # type: ignore[untyped-decorator]
def _on_ready(**_: object) -> None:
    _ready.set()


def own_status() -> Status:
    return Status(os.getpid(), _ready.is_set(), list(state.requests), state.all_total_count[0])


def start_in_own_process(start_threads: Callable[[StatusSource], None]) -> None:
    """Run a worker's threads in a child process, and pipe the status to it. If either process exits, both do.

    A pool forks whenever it replaces a child. A lock that another thread held just then would never be released there.
    """
    reading, writing = os.pipe()
    first = own_status()
    if os.fork() == 0:
        try:
            os.close(writing)
            _read_reports(reading, first, start_threads)
        finally:
            os._exit(1)
    os.close(reading)
    os.set_blocking(writing, False)

    def report(*_: object) -> None:
        try:
            with contextlib.suppress(BlockingIOError):
                os.write(writing, msgspec.json.encode(own_status()) + b"\n")
        except BrokenPipeError:
            os._exit(1)  # the supervisor starts both again

    # A signal, since Celery's own timers stand still while it reconnects. Children do not inherit the timer.
    signal.signal(signal.SIGALRM, report)
    signal.setitimer(signal.ITIMER_REAL, _REPORT_SECONDS, _REPORT_SECONDS)


def _read_reports(pipe: int, status: Status, start_threads: Callable[[StatusSource], None]) -> None:
    last_report = time.monotonic()

    def latest() -> Status | None:
        # Until it is ready the worker compiles, and cannot report meanwhile.
        return None if status.ready and time.monotonic() - last_report > _STALE_SECONDS else status

    start_threads(latest)
    with os.fdopen(pipe, "rb") as reports:
        for report in reports:
            status, last_report = msgspec.json.decode(report, type=Status), time.monotonic()
