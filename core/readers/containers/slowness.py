"""A CPU time limit for PDFs and wikitext, which stops a library that takes far longer than a file's size justifies."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from core.readers.allowance import Allowance, TooSlow

_REPEAT_SECONDS = 0.1  # in case the exception is raised where Python ignores it, as in `__del__`


class _OutOfTime(BaseException):
    """Not an `Exception`, because pypdf catches those and reads on."""


@contextmanager
def spending_time(allowance: Allowance, most: float = math.inf) -> Iterator[None]:
    """Take the block's time from `allowance.seconds`, and raise `TooSlow` when those or `most` seconds are used up.

    It counts processor time, so that a busy machine refuses no more than an idle one.
    """
    if threading.current_thread() is not threading.main_thread():  # only the main thread gets signals
        yield
        return
    began, previous = time.process_time(), signal.signal(signal.SIGPROF, _interrupt)
    try:
        try:
            if allowance.seconds <= 0:
                raise _OutOfTime
            signal.setitimer(signal.ITIMER_PROF, min(allowance.seconds, most), _REPEAT_SECONDS)
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except _OutOfTime:
        raise TooSlow(
            f"{allowance.name} has pages that take too long to read for the text on them; "
            "save them as plain text and send that."
        ) from None
    finally:
        signal.signal(signal.SIGPROF, previous)
        allowance.seconds -= time.process_time() - began


def _interrupt(*_: object) -> None:
    raise _OutOfTime
