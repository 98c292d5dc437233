"""Publishes jobs to Celery from a dedicated thread, since Celery's client blocks."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from kombu.exceptions import OperationalError
from redis import ConnectionError, RedisError, ResponseError

from core.broker import celery_app
from core.jobs import TASK
from core.store.outages import FROZEN_SECONDS


class Sender:
    def __init__(self, url: str) -> None:
        self._app, self._thread = celery_app(url), ThreadPoolExecutor(1, "celery")
        self._app.conf.broker_transport_options["socket_timeout"] = FROZEN_SECONDS
        self._producer: Any = None

    async def send(self, queue: str, id: str, payload: bytes) -> None:
        await asyncio.wrap_future(self._thread.submit(self._publish, queue, id, payload))

    async def aclose(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._disconnect))
        self._thread.shutdown()

    def _publish(self, queue: str, id: str, payload: bytes) -> None:
        for last_try in (False, True):  # a reused connection may have been closed since its last use
            try:
                self._producer = self._producer or self._app.amqp.Producer(self._app.connection_for_write())
                self._app.send_task(
                    TASK, (payload,), task_id=id, queue=queue, producer=self._producer, ignore_result=True
                )
                return
            except (OperationalError, RedisError) as error:
                self._disconnect()
                if last_try:
                    raise _unwrap_redis_error(error) from None

    def _disconnect(self) -> None:
        if self._producer:
            self._producer.connection.collect()
            self._producer = None


def _unwrap_redis_error(error: BaseException | None) -> RedisError:
    """Return the Redis ResponseError that Celery wrapped, or a ConnectionError if there is none."""
    while error and not isinstance(error, ResponseError):
        error = error.__cause__
    return error if isinstance(error, ResponseError) else ConnectionError()
