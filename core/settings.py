"""The operator's settings: `BRAY_*` variables, or a `.env` file in the current folder."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Self

import msgspec
import platformdirs
from pydantic import Field, NonNegativeFloat, PositiveInt, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from core.engines.setup import AUTO, OFF, ModelSetup
from core.errors import Refusal
from core.limits import Limits
from core.worker_setup import WorkerSetup

_LIMITS = Limits()
_SHORTEST_KEY = 16
_MAKE_KEY = "Put the output of `openssl rand -hex 32` in .env, and keep a copy: nothing opens without it."


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BRAY_", env_file=".env", env_ignore_empty=True, extra="ignore")

    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("bray"))
    redis_url: SecretStr | None = None
    discord_token: SecretStr | None = None
    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    device: str = Field(default="auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")

    model: str = AUTO
    model_dir: Path = Field(default_factory=lambda: platformdirs.user_cache_path("bray") / "models")
    model_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    model_key: SecretStr | None = None

    learn_from_chat: bool = False
    encryption_key: SecretStr | None = None
    old_encryption_key: SecretStr | None = None
    retention_days: PositiveInt | None = None
    grace_days: NonNegativeFloat = 7
    privacy_url: str | None = Field(default=None, pattern=r"^https://[^\s<>]{1,300}$")

    metrics_port: int | None = Field(default=None, ge=1, le=65535)
    metrics_host: str = "127.0.0.1"

    cache_mb: PositiveInt = 512
    cooldown_seconds: NonNegativeFloat = 2
    channel_replies_per_minute: PositiveInt = 40
    chatter_gap_seconds: NonNegativeFloat = 120
    max_queued_jobs: PositiveInt = 8

    max_upload_mb: PositiveInt = _LIMITS.max_upload_mb
    max_unpacked_mb: PositiveInt = _LIMITS.max_unpacked_mb
    max_archive_files: PositiveInt = _LIMITS.max_archive_files
    max_archive_depth: PositiveInt = _LIMITS.max_archive_depth
    max_space_mb: PositiveInt = _LIMITS.max_space_mb

    @property
    def limits(self) -> Limits:
        return msgspec.convert(self, Limits, from_attributes=True)

    @property
    def key(self) -> bytes | None:
        return _derive_key(self.encryption_key.get_secret_value()) if self.encryption_key else None

    @property
    def old_key(self) -> bytes | None:
        """The previous encryption key, used only by `bray rekey` and `bray restore`."""
        return _derive_key(self.old_encryption_key.get_secret_value()) if self.old_encryption_key else None

    def for_worker(self, redis_url: str) -> WorkerSetup:
        model_key = self.model_key.get_secret_value() if self.model_key else None
        return WorkerSetup(
            redis_url,
            self.limits,
            self.cache_mb,
            self.device,
            self.max_queued_jobs,
            self.key,
            self.retention_days,
            self.cooldown_seconds,
            ModelSetup(self.model, str(self.model_dir), self.model_url, model_key),
        )

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        self.data_dir = self.data_dir.expanduser().absolute()
        self.model_dir = self.model_dir.expanduser().absolute()
        self.model = self.model.lower() if self.model.lower() in (AUTO, OFF) else self.model
        if self.slack_bot_token and not self.slack_app_token:
            raise Refusal("BRAY_SLACK_BOT_TOKEN is set but BRAY_SLACK_APP_TOKEN is not. Add the xapp- token to .env.")
        if self.slack_app_token and not self.slack_bot_token:
            raise Refusal("BRAY_SLACK_APP_TOKEN is set but BRAY_SLACK_BOT_TOKEN is not. Add the xoxb- token to .env.")
        if self.redis_url and not self.redis_url.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
            raise Refusal("BRAY_REDIS_URL must begin with redis://, rediss:// or unix://. Correct it or unset it.")
        if self.learn_from_chat and not self.encryption_key:
            raise Refusal(
                f"BRAY_LEARN_FROM_CHAT needs BRAY_ENCRYPTION_KEY, so that messages are stored encrypted. {_MAKE_KEY}"
            )
        if self.old_encryption_key and not self.encryption_key:
            raise Refusal(f"BRAY_OLD_ENCRYPTION_KEY is set, but there is no new BRAY_ENCRYPTION_KEY. {_MAKE_KEY}")
        if self.encryption_key and len(self.encryption_key) < _SHORTEST_KEY:
            raise Refusal(f"BRAY_ENCRYPTION_KEY has fewer than {_SHORTEST_KEY} characters. {_MAKE_KEY}")
        return self


@cache
def _derive_key(secret: str) -> bytes:
    """Derive a 32-byte key with scrypt. The salt is fixed, so that the same setting opens a backup on any host."""
    return hashlib.scrypt(secret.encode(), salt=b"bray store", n=2**14, r=8, p=1, dklen=32)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        name = f"BRAY_{first['loc'][0]}".upper()
        raise Refusal(f"{name} is not valid ({first['msg'].lower()}). Correct it or unset it.") from None
