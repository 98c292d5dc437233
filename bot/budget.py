"""Keeps work that can wait within its share of a platform's rate limit."""

import asyncio
import time


class Budget:
    """A token bucket: `burst` requests at once, and `per_minute` on average."""

    def __init__(self, per_minute: float, burst: int) -> None:
        self._per_second, self._burst = per_minute / 60, burst
        self._left, self._counted = float(burst), time.monotonic()

    @property
    def left(self) -> float:
        return min(self._burst, self._left + (time.monotonic() - self._counted) * self._per_second)

    def spend(self, requests: int = 1) -> None:
        """Count requests, even if that overdraws the budget."""
        self._left, self._counted = self.left - requests, time.monotonic()

    async def take(self, requests: int = 1) -> None:
        """Count requests, and wait until the budget has covered them. Callers are served in order."""
        self.spend(requests)
        await asyncio.sleep(max(0, -self._left / self._per_second) if requests else 0)
