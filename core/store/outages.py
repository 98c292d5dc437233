"""Timeouts and retries for the bot's calls to a Redis that is frozen or restarting."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

import redis

FROZEN_SECONDS = 8
RESTART_SECONDS = 30  # well within a staged blob's lease
_RETRY_SECONDS = 0.1


async def with_timeout(reply: Awaitable[Any]) -> Any:
    """Await a Redis call with a timeout, so that a request to a frozen Redis ends in an error message."""
    try:
        async with asyncio.timeout(FROZEN_SECONDS):
            return await reply
    except TimeoutError:
        raise redis.TimeoutError from None


async def with_retries[T](call: Callable[[], Awaitable[T]], seconds: float = RESTART_SECONDS) -> T:
    """Retry a call for up to `seconds` while Redis is unreachable. The call must be idempotent."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            reply: T = await with_timeout(call())
            return reply
        except (redis.ConnectionError, redis.TimeoutError):
            if time.monotonic() > deadline:
                raise
        await asyncio.sleep(_RETRY_SECONDS)
