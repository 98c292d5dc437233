"""Lets a stopping worker checkpoint the model that it is training. No other work is worth waiting for."""

import contextlib
import threading
from collections.abc import Callable, Iterator

from celery.worker import state

SAVING_SECONDS = 20
unsaved_training = threading.Lock()  # held while a training has progress that a stop would lose
_callbacks: list[Callable[[], None]] = []


def told_to_stop() -> bool:
    """Whether the worker is stopping, on a signal (which Celery records) or because `bray` has ended."""
    return state.should_stop is not None


@contextlib.contextmanager
def on_stop(callback: Callable[[], None]) -> Iterator[None]:
    """Call `callback` if the worker stops during the block, which a stop does not wait for.

    The callback can record that the interruption was not a crash.
    """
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
    unsaved_training.acquire(timeout=SAVING_SECONDS)
