"""A worker's sign of life, once a second, for as long as it really takes jobs."""

import logging
import os
import socket
import threading
import time

from celery import signals
from celery.worker import state
from redis import RedisError

from core.store.records import Vitals
from core.store.store import Store
from worker.cache import Cache

log = logging.getLogger(__name__)
_DEAF_AFTER = 5  # beats


class Pulse(threading.Thread):
    def __init__(self, store: Store, queue: str, cache: Cache) -> None:
        super().__init__(daemon=True)
        self._store, self._queue, self._cache = store, queue, cache
        self._ready, self._taken, self._ignored = False, 0, 0
        signals.worker_ready.connect(self._on_ready)

    def run(self) -> None:
        reachable = True
        while True:
            try:
                self._beat()
                reachable = True
            except RedisError as error:
                if reachable:
                    log.warning(
                        "The %s worker has lost Redis (%s), and keeps trying.", self._queue, type(error).__name__
                    )
                reachable = False
            time.sleep(1)

    def _on_ready(self, **_: object) -> None:
        self._ready = True

    def _beat(self) -> None:
        held = list(state.requests)  # their ids
        name, cache = f"{socket.gethostname()}:{os.getpid()}", self._cache
        self._store.beat(Vitals(self._queue, name, cache.size, cache.hits, cache.misses), held)
        # Celery does not always find its way back after losing Redis, and can wait half a minute to try.
        idle = self._ready and not held and self._taken == state.all_total_count[0]
        self._ignored = self._ignored + 1 if idle and self._store.queued(self._queue) else 0
        self._taken = state.all_total_count[0]
        if self._ignored == _DEAF_AFTER:
            log.warning("The %s worker has stopped taking jobs, and makes way for a new one.", self._queue)
            os._exit(1)
