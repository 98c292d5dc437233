"""A worker's background threads: they poll for work stored in Redis, maintain Redis, and evict freed blobs."""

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
from worker.runtime.status import StatusSource

log = logging.getLogger(__name__)
_PAUSE_SECONDS = 0.25
_RECLAIM_SECONDS = 2
_RETRY_SECONDS = 15
# Seconds to wait for each second that an AOF rewrite took beyond its first, or a large store would rewrite all day.
_REWRITE_BACKOFF = 100
_LONGEST_BACKOFF_SECONDS = 3600


def start_background(queue: str, app: Celery, runtime: Runtime, get_status: StatusSource) -> None:
    store, no_origin = Store(runtime.setup.redis_url, runtime.setup.key), Origin("", ())
    if queue == BUILD:
        _repeat(partial(_poll, app, store, EventQueue(store), ApplyEvents(no_origin), 2, get_status))
        _repeat(partial(_rewrite_aof, store))
        _repeat(partial(_reclaim_memory, store))
    elif queue in TRAIN_QUEUES:
        job = RunTraining(no_origin, TRAIN_QUEUES[queue].name)
        _repeat(partial(_poll, app, store, TrainingQueue(store), job, 1, get_status))
    else:
        _repeat(partial(_evict, store, runtime.cache))


def _repeat(step: Callable[[], None]) -> None:
    def loop() -> None:
        while True:
            time.sleep(_PAUSE_SECONDS)
            try:
                step()
            except RedisError, OperationalError:
                continue  # Heartbeat logs the outage
            except Exception as error:
                log_bug(log, "of no one, in the background", error)
                time.sleep(_RETRY_SECONDS)

    threading.Thread(target=loop, daemon=True).start()


def _poll(
    app: Celery,
    store: Store,
    scheduler: SpaceScheduler,
    job: ApplyEvents | RunTraining,
    slots: int,
    get_status: StatusSource,
) -> None:
    """Queue a job if stored work is due and this worker has a free slot.

    The work is a record in Redis, not a Celery message, so no crash can lose it.
    """
    status = get_status()
    if status and status.ready and len(status.held) < slots and scheduler.waiting() and not store.queued(job.queue):
        app.send_task(TASK, (store.codec.dump(JobEnvelope("poll", "", job)),), queue=job.queue, ignore_result=True)


def _rewrite_aof(store: Store) -> None:
    began = time.monotonic()
    try:
        if rewrite_aof_if_due(store.redis):
            backoff = min(_LONGEST_BACKOFF_SECONDS, _REWRITE_BACKOFF * (time.monotonic() - began - 1))
            next_rewrite = time.monotonic() + backoff
            while time.monotonic() < next_rewrite and not needs_repair(store.redis):
                time.sleep(_PAUSE_SECONDS)
    except ResponseError as error:
        if "in progress" not in str(error):
            log.warning("Redis would not rewrite its append-only file, so removed text stays there for now: %s", error)
            time.sleep(_RETRY_SECONDS)


def _reclaim_memory(store: Store) -> None:
    free_memory(store.redis, store.codec)
    sweep(store.redis)
    time.sleep(_RECLAIM_SECONDS)


def _evict(store: Store, cache: Cache) -> None:
    for names in store.freed():
        cache.evict(partial(_depends_on, names))


def _depends_on(names: set[str] | None, key: Key) -> bool:
    return names is None or any(part in names for part in key if isinstance(part, str))
