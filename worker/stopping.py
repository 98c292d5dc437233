"""A worker that is told to stop saves the RNN that it is training. No other work is worth waiting for."""

import threading

from celery.worker import state

SAVING_SECONDS = 20
unsaved = threading.Lock()  # held while there is learning to lose


def told_to_stop() -> bool:
    """By a signal, which Celery notes, or by the end of `bray`."""
    return state.should_stop is not None


def let_lesson_save() -> None:
    state.should_stop = 0
    unsaved.acquire(timeout=SAVING_SECONDS)
