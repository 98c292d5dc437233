"""The settings that `bray` passes to a worker process. They include no platform tokens."""

from msgspec import Struct

from core.engines.setup import ModelSetup
from core.limits import Limits


class WorkerSetup(Struct, frozen=True):
    redis_url: str
    limits: Limits
    cache_mb: int
    device: str
    max_queued_jobs: int
    key: bytes | None = None
    retention_days: int | None = None
    cooldown_seconds: float = 0
    model: ModelSetup = ModelSetup()
