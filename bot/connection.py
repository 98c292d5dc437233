"""Connects the bot's side to Redis and the workers."""

import asyncio
import contextlib
import hashlib
import secrets
from collections.abc import AsyncIterator, Callable
from importlib.resources import files

from redis import RedisError
from redis.exceptions import AuthenticationError, BusyLoadingError, NoPermissionError, OutOfMemoryError, ResponseError

from bot.dispatch.workers import Workers
from bot.services import Services
from core.corpora.catalog import SHARED
from core.errors import Refusal
from core.jobs import Origin
from core.jobs.train import Train, Upload
from core.settings import Settings
from core.store.async_store import NO_DISK, AsyncStore
from core.store.codec import Locked
from core.store.key_check import KeyChangeUnfinished
from core.store.opening import open_store
from core.store.store import Store

_KEY_CHECK_SECONDS = 1


@contextlib.asynccontextmanager
async def connect(
    settings: Settings, url: str, ensure_worker: Callable[[str], bool] = lambda queue: False
) -> AsyncIterator[Services]:
    async with (
        contextlib.aclosing(await open_async_store(url, settings.key)) as store,
        contextlib.aclosing(Workers(url, store, ensure_worker)) as workers,
    ):
        yield Services(settings, store, workers)


async def open_async_store(url: str, key: bytes | None) -> AsyncStore:
    sync_store = Store(url, key)
    try:
        while True:
            try:
                await asyncio.to_thread(open_store, sync_store.redis, sync_store.codec)
                return AsyncStore(url, key)
            except BusyLoadingError:
                await asyncio.sleep(0.02)
    except RedisError as error:
        raise Refusal(_explain(error)) from None
    finally:
        sync_store.redis.close()


def _explain(error: RedisError) -> str:
    if isinstance(error, AuthenticationError):
        return "Redis refused the password. Correct it in BRAY_REDIS_URL."
    if isinstance(error, OutOfMemoryError) or NO_DISK in str(error):
        return "Redis has run out of memory or disk. Give it more, and start Bray again."
    if isinstance(error, NoPermissionError):
        return (
            f"Redis's access rules refuse the user in BRAY_REDIS_URL ({error}). "
            "Give it every key and channel, and besides the ordinary commands +info +bgrewriteaof."
        )
    if isinstance(error, ResponseError):
        return f"Redis answers, but refuses Bray ({error}). Check the server and the database in BRAY_REDIS_URL."
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return (
            "Redis's TLS certificate is not trusted, has expired or names another host. "
            "If a private authority signed it, end BRAY_REDIS_URL with ?ssl_ca_certs=/path/to/ca.pem"
        )
    return (
        "I cannot reach Redis. Start it, correct BRAY_REDIS_URL, or unset that to let Bray run its own. "
        'If its log says that a file is damaged, see "Damaged Redis files" in docs/faults.md.'
    )


@contextlib.asynccontextmanager
async def stop_on_key_change(store: AsyncStore) -> AsyncIterator[None]:
    """Cancel the block with a Refusal if the store's key changes, so that no worker takes jobs it cannot decrypt."""
    owner = asyncio.current_task()
    assert owner

    async def watch() -> Refusal:
        while True:
            await asyncio.sleep(_KEY_CHECK_SECONDS)
            try:
                await store.check_key()
            except (Locked, KeyChangeUnfinished) as refusal:
                owner.cancel()
                return refusal
            except RedisError, Refusal:
                continue  # requests report these themselves

    watcher = asyncio.create_task(watch())
    try:
        yield
    except asyncio.CancelledError:
        if watcher.done():
            raise watcher.result() from None
        raise
    finally:
        watcher.cancel()


def starters() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in files("seeds").iterdir() if file.name.endswith(".txt")}


async def load_starters(services: Services, announce: Callable[[], None] = lambda: None) -> None:
    """Train the starter corpora into the shared space, unless this version of them is already there."""
    seeds = starters()
    digest = hashlib.sha256(b"".join(seeds[name] for name in sorted(seeds))).digest()
    if await services.store.seeded() == digest:
        return
    announce()
    for name, data in seeds.items():
        corpus, upload = name.removesuffix(".txt"), Upload(name, secrets.token_hex(12))
        try:
            async with services.pending_change(SHARED, f"train {corpus}") as pending:
                await services.store.uploads.upload(upload.blob, _once(data))
                await services.workers.ask(
                    Train(Origin(SHARED, ("",), admin=True), corpus, (upload,), replace=True), pending
                )
        finally:
            await services.store.uploads.discard([upload.blob])
    await services.store.mark_seeded(digest)


async def _once(data: bytes) -> AsyncIterator[bytes]:
    yield data
