"""The base of the bot's asynchronous clients, of which the store has one for each subject."""

from dataclasses import dataclass
from typing import Any

from core.store.codec import Codec


@dataclass
class Client:
    redis: Any  # from redis.asyncio
    codec: Codec
