"""Finds a job's handler by name. A process imports only the handlers that its own queue needs."""

import re
from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import Any, cast

from core.jobs import BUILD, SPEAK, Result
from core.jobs.envelopes import JOB_TYPES
from worker.runtime.context import Context

type Handler = Callable[[Any, Context], Result]

# Run before the first job. Other queues' libraries take seconds and hundreds of megabytes, and may go unused.
_WARM_UPS = {SPEAK: "worker.handlers.speak:warm_up", BUILD: "worker.handlers.train:warm_up"}


@cache
def handler_for(job_type: type) -> Handler:
    """For `core.jobs.stats.GetStats`, this is `worker.handlers.stats.get_stats`."""
    module = job_type.__module__.rpartition(".")[2]
    function = re.sub(r"(?<!^)(?=[A-Z])", "_", job_type.__name__).lower()
    return cast(Handler, resolve_name(f"worker.handlers.{module}:{function}"))


def warm_up(queue: str) -> None:
    """Load a queue's handlers and compiled loops, so that its first job need not wait for them."""
    if queue in _WARM_UPS:
        resolve_name(_WARM_UPS[queue])()
        for job_type in JOB_TYPES:
            if job_type.default_queue == queue:
                handler_for(job_type)
