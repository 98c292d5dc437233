"""Helpers for the subcommands that work directly on the store, such as backup, restore and spaces."""

import asyncio
import contextlib
import hashlib
from collections.abc import Iterator
from datetime import UTC, datetime

from redis import RedisError

from bot.cli import stack
from bot.connection import open_async_store, starters
from core.errors import Refusal
from core.limits import MB
from core.settings import Settings
from core.store.store import Store
from core.text.plain import without_controls


@contextlib.contextmanager
def opened(settings: Settings) -> Iterator[Store]:
    async def open_first() -> None:
        await (await open_async_store(url, settings.key)).aclose()

    with stack.redis_url(settings) as url, redis_errors():
        asyncio.run(open_first())
        store = Store(url, settings.key)
        with store.redis:
            yield store


@contextlib.contextmanager
def redis_errors() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        raise Refusal(f"Redis failed me ({type(error).__name__}). See `bray doctor`, then run this again.") from None


def starter_digests() -> set[str]:
    return {hashlib.sha256(data).hexdigest() for data in starters().values()}


def shown(name: str) -> str:
    """Return a name on one line and without control characters, so that it is safe to print."""
    return " ".join(without_controls(name).split())


def megabytes(size: int) -> str:
    return f"{size / MB:,.1f} MB" if size >= MB else f"{size / 1000:.0f} kB"


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"
