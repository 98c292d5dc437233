"""Hands orders to Celery, whose client blocks, from a thread of its own."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from kombu.exceptions import OperationalError
from redis import RedisError

from core.broker import celery_app
from core.jobs import TASK


class Sender:
    def __init__(self, url: str) -> None:
        self._app, self._thread = celery_app(url), ThreadPoolExecutor(1, "celery")
        self._producer: Any = None

    async def send(self, queue: str, id: str, order: bytes) -> None:
        await asyncio.wrap_future(self._thread.submit(self._publish, queue, id, order))

    async def aclose(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._disconnect))
        self._thread.shutdown()

    def _publish(self, queue: str, id: str, order: bytes) -> None:
        for last_try in (False, True):  # a kept connection may have been closed since its last use
            try:
                self._producer = self._producer or self._app.amqp.Producer(self._app.connection_for_write())
                self._app.send_task(
                    TASK, (order,), task_id=id, queue=queue, producer=self._producer, ignore_result=True
                )
                return
            except (OperationalError, RedisError) as error:
                self._disconnect()
                if last_try:
                    raise RedisError from error

    def _disconnect(self) -> None:
        if self._producer:
            self._producer.connection.collect()
            self._producer = None
