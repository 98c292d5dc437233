"""Limits each job that a member can start to a few seconds and a bounded amount of memory.

One-off work does not count: importing, compiling, and building cache entries.
"""

import builtins
import contextlib
import os
import resource
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

from numba.core import event

from core.deadline import TOO_SLOW, Deadline
from core.errors import Refusal
from core.jobs.envelopes import JobEnvelope
from core.limits import MB
from worker.runtime.cache import Cache

_GRACE_SECONDS = 1.0  # then the supervisor ends the process
_MEMORY = 500 * MB


class _OutOfTime(BaseException):
    """Not an `Exception`, so that no library catches it as a parse error and continues."""


class JobLimits:
    """Limits the jobs that run in the main thread. Takes over SIGALRM and wraps `import`."""

    def __init__(self, deadline: Deadline, cache_bytes: int, seconds: float, *, limit_memory: bool) -> None:
        self.cache = _UncountedCache(cache_bytes, self)
        self._deadline, self._seconds = deadline, seconds
        self._envelope: JobEnvelope | None = None
        self._seconds_left, self._pauses = 0.0, 0
        self._default_rlimit = resource.getrlimit(resource.RLIMIT_DATA)
        self._statm = os.open("/proc/self/statm", os.O_RDONLY) if limit_memory and sys.platform == "linux" else None
        signal.signal(signal.SIGALRM, self._interrupt)
        event.register("numba:compiler_lock", _CompileListener(self))
        self._import, builtins.__import__ = builtins.__import__, self._uncounted_import

    @contextlib.contextmanager
    def applied(self, envelope: JobEnvelope) -> Iterator[None]:
        """Apply the limits to a block. Running out of time raises `Refusal`, and out of memory, `MemoryError`."""
        self._envelope, self._seconds_left, self._pauses = envelope, self._seconds, 0
        try:
            try:
                self._start(envelope)
                yield
            finally:
                self._envelope = None
        except _OutOfTime:
            raise Refusal(TOO_SLOW) from None
        finally:
            self._stop()

    def pause(self) -> None:
        if self._envelope and threading.current_thread() is threading.main_thread():
            self._pauses += 1
            if self._pauses == 1:
                self._stop()

    def resume(self) -> None:
        if self._envelope and threading.current_thread() is threading.main_thread():
            self._pauses -= 1
            if not self._pauses:
                self._start(self._envelope)

    def _start(self, envelope: JobEnvelope) -> None:
        self._deadline.set(self._seconds_left + _GRACE_SECONDS, envelope.id, envelope.inbox)
        if self._statm is not None:
            used = int(os.pread(self._statm, 200, 0).split()[5]) * resource.getpagesize()
            soft, hard = self._default_rlimit
            most = used + _MEMORY + self.cache.size  # work on a large model needs arrays in proportion
            if soft == resource.RLIM_INFINITY or most < soft:
                resource.setrlimit(resource.RLIMIT_DATA, (most, hard))
        signal.setitimer(signal.ITIMER_REAL, max(self._seconds_left, 0.001))  # 0 would turn it off

    def _stop(self) -> None:
        self._seconds_left, _ = signal.setitimer(signal.ITIMER_REAL, 0)
        self._deadline.clear()
        if self._statm is not None:
            resource.setrlimit(resource.RLIMIT_DATA, self._default_rlimit)

    def _interrupt(self, *_: object) -> None:
        if self._envelope and not self._pauses:
            raise _OutOfTime

    def _uncounted_import(self, name: str, *arguments: Any, **named: Any) -> Any:
        """Import with the limits paused. torch and matplotlib load at first use, and stay broken if interrupted."""
        if name in sys.modules:
            return self._import(name, *arguments, **named)
        self.pause()
        try:
            return self._import(name, *arguments, **named)
        finally:
            self.resume()


class _CompileListener(event.Listener):
    def __init__(self, limits: JobLimits) -> None:
        self._limits = limits

    def on_start(self, event: object) -> None:
        self._limits.pause()

    def on_end(self, event: object) -> None:
        self._limits.resume()


class _UncountedCache(Cache):
    def __init__(self, capacity: int, limits: JobLimits) -> None:
        super().__init__(capacity)
        self._limits = limits

    def build[T](self, load: Callable[[], T]) -> T:
        self._limits.pause()
        try:
            return load()
        finally:
            self._limits.resume()
