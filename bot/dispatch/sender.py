"""Hands orders to Celery, whose client blocks, from a thread of its own."""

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

    async def send(self, queue: str, id: str, envelope: bytes) -> None:
        await asyncio.wrap_future(self._thread.submit(self._publish, queue, id, envelope))

    async def aclose(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._disconnect))
        self._thread.shutdown()

    def _publish(self, queue: str, id: str, envelope: bytes) -> None:
        for last_try in (False, True):  # a kept connection may have been closed since its last use
            try:
                self._producer = self._producer or self._app.amqp.Producer(self._app.connection_for_write())
                self._app.send_task(
                    TASK, (envelope,), task_id=id, queue=queue, producer=self._producer, ignore_result=True
                )
                return
            except (OperationalError, RedisError) as error:
                self._disconnect()
                if last_try:
                    raise _as_redis_said_it(error) from None

    def _disconnect(self) -> None:
        if self._producer:
            self._producer.connection.collect()
            self._producer = None


def _as_redis_said_it(error: BaseException | None) -> RedisError:
    """Celery wraps Redis's errors."""
    while error and not isinstance(error, ResponseError):
        error = error.__cause__
    return error if isinstance(error, ResponseError) else ConnectionError()
