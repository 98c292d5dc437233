"""Connects the bot's side to Redis and the workers."""

import asyncio
import contextlib
import hashlib
import secrets
import time
from collections.abc import AsyncIterator, Callable
from importlib.resources import files

from redis import RedisError
from redis.exceptions import AuthenticationError, BusyLoadingError

from bot.commands.call import Services
from bot.workers import Workers
from core.corpora.catalog import SHARED
from core.errors import Refusal
from core.jobs import Place
from core.jobs.changes import Train, Upload
from core.settings import Settings
from core.store.desk import Desk, Ticket


@contextlib.asynccontextmanager
async def connect(
    settings: Settings, url: str, summon: Callable[[str], bool] = lambda queue: False
) -> AsyncIterator[Services]:
    async with (
        contextlib.aclosing(await open_desk(url)) as desk,
        contextlib.aclosing(Workers(url, desk, summon)) as workers,
    ):
        yield Services(settings, desk, workers)


async def open_desk(url: str) -> Desk:
    desk = Desk(url)
    try:
        while True:
            try:
                await desk.open()
                return desk
            except BusyLoadingError:
                await asyncio.sleep(0.02)
    except RedisError as error:
        await desk.aclose()
        if isinstance(error, AuthenticationError):
            raise Refusal("Redis refused the password. Correct it in BRAY_REDIS_URL.") from None
        raise Refusal(
            "I cannot reach Redis. Start it, correct BRAY_REDIS_URL, or unset that to let Bray run its own."
        ) from None
    except BaseException:
        await desk.aclose()
        raise


async def load_starters(services: Services, announce: Callable[[], None] = lambda: None) -> None:
    """Train the starter corpora into the shared space, if this version's have not been yet."""
    seeds = {file.name: file.read_bytes() for file in files("seeds").iterdir() if file.name.endswith(".txt")}
    digest = hashlib.sha256(b"".join(seeds[name] for name in sorted(seeds))).digest()
    if await services.desk.seeded() == digest:
        return
    announce()
    for name, data in seeds.items():
        corpus, upload = name.removesuffix(".txt"), Upload(name, secrets.token_hex(12))
        ticket = Ticket(secrets.token_hex(6), f"train {corpus}", time.time())
        try:
            await services.desk.upload(upload.blob, _once(data))
            await services.workers.ask(Train(Place(SHARED, ("",)), corpus, (upload,), replace=True), ticket)
        finally:
            await services.desk.unwant(SHARED, ticket.id)
            await services.desk.discard([upload.blob])
    await services.desk.mark_seeded(digest)


async def _once(data: bytes) -> AsyncIterator[bytes]:
    yield data
