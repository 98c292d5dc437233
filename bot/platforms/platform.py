"""The interface that `bray` and `bray doctor` need from a chat platform."""

from dataclasses import dataclass
from typing import Protocol


class Platform(Protocol):
    @property
    def connected(self) -> bool: ...

    async def run(self) -> None:
        """Serve until cancelled, reconnecting as needed. Raise a Refusal if a setting must change."""


@dataclass(frozen=True)
class Finding:
    """One result of `bray doctor`. It is a fault if it has a fix."""

    subject: str
    state: str
    fix: str | None = None
