"""A Celery worker for one queue."""

import contextlib
import gc
import logging
import os
import threading
import time
from collections.abc import Callable
from functools import partial

from celery import Celery, signals
from redis import RedisError

from core.broker import celery_app
from core.deadline import Deadline
from core.engines.specs import BY_QUEUE, DEVICE_QUEUES, MARKOV, TRANSFORMER
from core.jobs import BUILD, TASK, TOOLS
from core.store.opening import check_store
from core.store.store import Store
from core.worker_setup import WorkerSetup
from worker.heartbeat import Heartbeat
from worker.pollers import start_background
from worker.registry import warm_up
from worker.runtime.context import Runtime
from worker.runtime.job_limits import JobLimits
from worker.runtime.status import StatusSource, own_status, start_in_own_process
from worker.tasks import run

# Generating a line takes less time than handing a job to a child process, and CUDA does not survive a fork.
# Building can take minutes and gigabytes, so it runs in children that can be timed out and replaced.
_BUILD_POOL = {
    "pool_cls": "prefork",
    "concurrency": 2,
    "max_memory_per_child": 400_000,  # KiB, checked between jobs
    "soft_time_limit": 1800,
    "time_limit": 1830,
}
_SOLO_POOL = {"pool_cls": "solo", "concurrency": 1}
_INTERACTIVE_QUEUES = (TOOLS, *BY_QUEUE)


def serve(queue: str, setup: WorkerSetup, deadline: Deadline, end_with_parent: Callable[[], None]) -> None:
    if queue not in _INTERACTIVE_QUEUES:
        os.nice(5)  # on a busy machine, members' replies come first
    runtime, app, limits = Runtime(setup), celery_app(setup.redis_url), None
    if queue in _INTERACTIVE_QUEUES:
        # CUDA reserves far more memory than it uses.
        seconds = BY_QUEUE.get(queue, MARKOV).job_seconds
        limits = JobLimits(deadline, runtime.cache.capacity, seconds, limit_memory=queue not in DEVICE_QUEUES)
        runtime.cache = limits.cache
    start_threads = partial(_start_threads, queue, app, runtime, end_with_parent)
    if queue == BUILD:
        start_in_own_process(start_threads)
    else:
        start_threads(own_status)
    _await_redis(runtime.store)
    warm_up(queue)
    if queue == TRANSFORMER.queue:
        runtime.engine(TRANSFORMER.name)  # its model begins to load
    app.conf.update(
        worker_prefetch_multiplier=1,
        worker_disable_prefetch=queue == BUILD,
        worker_pool_start_method="fork",
        worker_lost_wait=1,
    )

    def task(encoded: bytes) -> None:
        with contextlib.suppress(RedisError):  # the bot reports the outage, or sends the job again
            run(runtime, encoded, limits)

    app.task(task, name=TASK)
    signals.setup_logging.connect(_keep_logging)
    logging.getLogger("celery.worker.consumer").setLevel(logging.CRITICAL)  # it reconnects; Heartbeat logs the outage
    pool = _BUILD_POOL if queue == BUILD else _SOLO_POOL
    standalone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    worker = app.Worker(queues=[queue], hostname=f"{queue}-{os.getpid()}", quiet=True, **standalone, **pool)
    gc.freeze()  # the collector need not walk the imported modules again
    gc.enable()
    worker.start()


def _start_threads(
    queue: str, app: Celery, runtime: Runtime, end_with_parent: Callable[[], None], get_status: StatusSource
) -> None:
    threading.Thread(target=end_with_parent, daemon=True).start()
    _await_redis(runtime.store)
    Heartbeat(Store(runtime.setup.redis_url), queue, runtime.cache, get_status).start()
    start_background(queue, app, runtime, get_status)


def _await_redis(store: Store) -> None:
    while True:
        try:
            return check_store(store.redis, store.codec)
        except RedisError:  # the previous worker has already logged the outage
            time.sleep(0.5)


def _keep_logging(**_: object) -> None:
    """Celery sets up no logging of its own if this signal has a receiver."""
