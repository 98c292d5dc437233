"""A worker that is told to stop saves the RNN that it is training. No other work is worth waiting for."""

import contextlib
import threading
from collections.abc import Callable, Iterator

from celery.worker import state

SAVING_SECONDS = 20
unsaved = threading.Lock()  # held while there is learning to lose
_callbacks: list[Callable[[], None]] = []


def told_to_stop() -> bool:
    """By a signal, which Celery notes, or by the end of `bray`."""
    return state.should_stop is not None


@contextlib.contextmanager
def on_stop(callback: Callable[[], None]) -> Iterator[None]:
    """A stop does not wait for what is done in here, but calls `excuse`, so that it is not taken for a crash."""
    _callbacks.append(callback)
    try:
        yield
    finally:
        _callbacks.remove(callback)


def let_training_save() -> None:
    state.should_stop = 0
    for callback in list(_callbacks):
        with contextlib.suppress(Exception):  # the process must end all the same
            callback()
    unsaved.acquire(timeout=SAVING_SECONDS)
