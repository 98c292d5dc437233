"""Keeps one member, or one channel, from flooding a server through Bray."""

import time
from collections import deque
from collections.abc import Hashable

from bot.messages import Message

_NOTICE_SECONDS = 30
_SWEEP_AT = 10_000  # entries


class Throttle:
    def __init__(self, replies_per_minute: int) -> None:
        self._budget = replies_per_minute
        self._until: dict[Hashable, deque[float]] = {}  # when each recent use stops counting
        self._sweep_at = _SWEEP_AT

    def objection(
        self, message: Message, command: str, cooldown: float, *, always_available: bool = False
    ) -> str | None:
        """Count a request and return None, or return why it must wait."""
        member, channel = (message.space, message.user, command), (message.space, message.channel)
        if wait := self._wait(member, 1):
            return f"Easy there. Try again in {wait + 0.5:.0f} s."
        if not always_available and (wait := self._wait(channel, self._budget)):
            return f"I have talked a lot in this channel. Try again in {wait + 0.5:.0f} s."
        self._use(member, cooldown)
        self._use(channel, 60)
        return None

    def may_notify(self, message: Message) -> bool:
        """Return whether to tell a member about a limit.

        These notices are limited too, or they would flood the channel.
        """
        return self._once(("notice", message.space, message.channel, None), _NOTICE_SECONDS)

    def may_acknowledge(self, message: Message) -> bool:
        """Return whether to reply to a guess. These have a budget of their own, so that a crowd can play on."""
        key = ("guess", message.space, message.channel, None)
        if self._wait(key, self._budget):
            return False
        self._use(key, 60)
        return True

    def may_chatter(self, message: Message, gap: float) -> bool:
        return self._once(("chatter", message.space, message.channels[-1], None), gap)

    def _once(self, key: Hashable, seconds: float) -> bool:
        if self._wait(key, 1):
            return False
        self._use(key, seconds)
        return True

    def _wait(self, key: Hashable, allowed: int) -> float:
        uses, now = self._until.get(key), time.monotonic()
        while uses and uses[0] <= now:
            uses.popleft()
        return uses[0] - now if uses and len(uses) >= allowed else 0

    def _use(self, key: Hashable, seconds: float) -> None:
        now = time.monotonic()
        if len(self._until) >= self._sweep_at:
            self._until = {key: uses for key, uses in self._until.items() if uses and uses[-1] > now}
            self._sweep_at = max(_SWEEP_AT, 2 * len(self._until))
        self._until.setdefault(key, deque()).append(now + seconds)
