"""Writes a worker's heartbeat to Redis once a second, and exits the worker if it has stopped taking jobs."""

import logging
import os
import socket
import threading
import time

from redis import RedisError

from core.store.jobs import WorkerStats
from core.store.store import Store
from worker.runtime.cache import Cache
from worker.runtime.status import Status, StatusSource

log = logging.getLogger(__name__)
_MOST_STALLED_BEATS = 5  # in a row, with the worker idle while jobs wait


class Heartbeat(threading.Thread):
    def __init__(self, store: Store, queue: str, cache: Cache, get_status: StatusSource) -> None:
        super().__init__(daemon=True)
        self._store, self._queue, self._cache = store, queue, cache
        self._get_status = get_status
        self._taken, self._stalled_beats = 0, 0

    def run(self) -> None:
        reachable = True
        while True:
            try:
                if status := self._get_status():
                    self._beat(status)
                reachable = True
            except RedisError as error:
                if reachable:
                    log.warning(
                        "The %s worker has lost Redis (%s), and keeps trying.", self._queue, type(error).__name__
                    )
                reachable = False
            except MemoryError:  # a job is at its memory limit, which applies to all threads until the job ends
                pass
            time.sleep(1)

    def _beat(self, status: Status) -> None:
        name, cache = f"{socket.gethostname()}:{status.pid}", self._cache
        self._store.beat(WorkerStats(self._queue, name, cache.size, cache.hits, cache.misses), status.held)
        # Celery does not always reconnect after losing Redis, and can wait half a minute to try.
        idle = status.ready and not status.held and self._taken == status.taken
        self._stalled_beats = self._stalled_beats + 1 if idle and self._store.queued(self._queue) else 0
        self._taken = status.taken
        if self._stalled_beats == _MOST_STALLED_BEATS:
            log.warning("The %s worker has stopped taking jobs, and makes way for a new one.", self._queue)
            os._exit(1)
