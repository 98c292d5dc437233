"""Wraps jobs and results for transport through Redis. Their types are discovered in the modules of `core.jobs`."""

import operator
import pkgutil
from collections.abc import Iterator
from functools import reduce
from importlib import import_module
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from core import jobs
from core.jobs import Job, Result


def _concrete[T](base: type[T]) -> Iterator[type[T]]:
    """Yield the leaf subclasses of `base`."""
    for subclass in base.__subclasses__():
        yield from _concrete(subclass) if subclass.__subclasses__() else [subclass]


for _module in pkgutil.iter_modules(jobs.__path__):
    import_module(f"{jobs.__name__}.{_module.name}")
JOB_TYPES: list[type[Job[Any]]] = list(_concrete(Job))

if TYPE_CHECKING:
    AnyJob = Job[Any]
    AnyResult = Result
else:  # msgspec picks a class by its tag only from a union
    AnyJob, AnyResult = reduce(operator.or_, JOB_TYPES), reduce(operator.or_, _concrete(Result))


class JobEnvelope(Struct, array_like=True):
    """A job as Celery carries it."""

    id: str
    inbox: str  # the Redis list that its results go to
    job: AnyJob
    sent: float = 0  # seconds since 1970


class ResultEnvelope(Struct, array_like=True):
    id: str  # the job's
    result: AnyResult
