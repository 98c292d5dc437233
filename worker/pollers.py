"""A worker's threads: they look for work that lives in the store, and keep its cache free of what is forgotten."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError, ResponseError

from core.engines.specs import TRAIN_QUEUES
from core.jobs import BUILD, TASK, Origin
from core.jobs.envelopes import JobEnvelope
from core.jobs.events import ApplyEvents
from core.jobs.training import RunTraining
from core.logs import log_bug
from core.store.aof import needs_repair, rewrite_aof_if_due
from core.store.events import EventQueue
from core.store.memory import free_memory
from core.store.scheduler import SpaceScheduler
from core.store.staging import sweep
from core.store.store import Store
from core.store.training import TrainingQueue
from worker.runtime.cache import Cache, Key
from worker.runtime.context import Runtime
from worker.runtime.status import Source

log = logging.getLogger(__name__)
_PAUSE_SECONDS = 0.25
_TIDY_SECONDS = 2
_RETRY_SECONDS = 15
_REST_FOR_EACH_SECOND = 100  # of a rewrite after its first, so that a large store is not at it all day
_LONGEST_REST = 3600


def start_background(queue: str, app: Celery, runtime: Runtime, source: Source) -> None:
    store, nowhere = Store(runtime.setup.redis_url, runtime.setup.key), Origin("", ())
    if queue == BUILD:
        _repeat(partial(_poll, app, store, EventQueue(store), ApplyEvents(nowhere), 2, source))
        _repeat(partial(_rewrite_aof, store))
        _repeat(partial(_tidy, store))
    elif queue in TRAIN_QUEUES:
        _repeat(
            partial(_poll, app, store, TrainingQueue(store), RunTraining(nowhere, TRAIN_QUEUES[queue].name), 1, source)
        )
    else:
        _repeat(partial(_evict, store, runtime.cache))


def _repeat(step: Callable[[], None]) -> None:
    def loop() -> None:
        while True:
            time.sleep(_PAUSE_SECONDS)
            try:
                step()
            except RedisError, OperationalError:
                continue  # Pulse tells of it
            except Exception as error:
                log_bug(log, "of no one, in the background", error)
                time.sleep(_RETRY_SECONDS)

    threading.Thread(target=loop, daemon=True).start()


def _poll(
    app: Celery, store: Store, scheduler: SpaceScheduler, job: ApplyEvents | RunTraining, slots: int, source: Source
) -> None:
    """Such work is not in messages, so no crash can lose it. A worker with a hand free goes to look."""
    status = source()
    if status and status.ready and len(status.held) < slots and scheduler.waiting() and not store.queued(job.queue):
        app.send_task(TASK, (store.codec.dump(JobEnvelope("rota", "", job)),), queue=job.queue, ignore_result=True)


def _rewrite_aof(store: Store) -> None:
    began = time.monotonic()
    try:
        if rewrite_aof_if_due(store.redis):
            rested = time.monotonic() + min(_LONGEST_REST, _REST_FOR_EACH_SECOND * (time.monotonic() - began - 1))
            while time.monotonic() < rested and not needs_repair(store.redis):
                time.sleep(_PAUSE_SECONDS)
    except ResponseError as error:
        if "in progress" not in str(error):
            log.warning("Redis would not rewrite its append-only file, so removed text stays there for now: %s", error)
            time.sleep(_RETRY_SECONDS)


def _tidy(store: Store) -> None:
    free_memory(store.redis, store.codec)
    sweep(store.redis)
    time.sleep(_TIDY_SECONDS)


def _evict(store: Store, cache: Cache) -> None:
    for names in store.freed():
        cache.evict(partial(_is_among, names))


def _is_among(names: set[str] | None, key: Key) -> bool:
    return names is None or any(part in names for part in key if isinstance(part, str))
