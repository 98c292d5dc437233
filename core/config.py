"""What a space's admins have set with `!config`."""

import re
import time
from collections.abc import Iterable
from math import inf

from msgspec import Struct

from core.text.censor import Censor

DEFAULT_PREFIX = "!"
_COMMAND = re.compile(r"(?<!\S)!(?=[a-z]{4})")


class Config(Struct, frozen=True, omit_defaults=True):
    prefix: str = DEFAULT_PREFIX
    voice: str | None = None  # a path such as "shrek/Donkey"
    trainers: dict[str, str] = {}  # ids of roles and users, with their names
    channels: dict[str, str] = {}  # the same, of the channels to talk in; none means all
    cooldown: float | None = None  # seconds; by default, the operator's
    avatars: dict[str, str] = {}  # URLs by the voice's name key
    slurs: bool = False  # whether they are allowed
    blocked: tuple[str, ...] = ()  # phrases
    muted: dict[str, float | None] = {}  # until when, or None until further notice; by channel, or "" for all
    chatter: dict[str, float] = {}  # the chance of joining in, in percent, by channel
    retention: int | None = None  # days that a learned channel's messages are kept

    @property
    def censor(self) -> Censor:
        return Censor(self.slurs, self.blocked)

    def with_prefix(self, text: str) -> str:
        """Replies spell commands with "!", whatever the prefix."""
        return text if self.prefix == DEFAULT_PREFIX else _COMMAND.sub(lambda _: self.prefix, text)

    def is_trainer(self, user: str, roles: Iterable[str]) -> bool:
        return not self.trainers.keys().isdisjoint({user, *roles})

    def muted_in(self, channels: tuple[str, ...]) -> bool:
        return any((self.muted[key] or inf) > time.time() for key in ("", *channels) if key in self.muted)

    def retention_within(self, operators: int | None) -> int | None:
        return min(filter(None, (self.retention, operators)), default=None)

    def cooldown_or(self, operators: float) -> float:
        return operators if self.cooldown is None else self.cooldown
