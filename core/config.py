"""What a space's admins have set with `!config`."""

from msgspec import Struct

from core.text.censor import Censor

DEFAULT_PREFIX = "!"


class Config(Struct, frozen=True, omit_defaults=True):
    prefix: str = DEFAULT_PREFIX
    voice: str | None = None  # a path such as "shrek/Donkey"
    trainers: dict[str, str] = {}  # ids of roles and users, with their names
    channels: dict[str, str] = {}  # the same, of the channels to talk in; none means all
    cooldown: float | None = None  # seconds; by default, the operator's
    avatars: dict[str, str] = {}  # URLs by the voice's name key
    slurs: bool = False  # whether they are allowed
    blocked: tuple[str, ...] = ()  # phrases

    @property
    def censor(self) -> Censor:
        return Censor(self.slurs, self.blocked)

    def cooldown_or(self, operators: float) -> float:
        return operators if self.cooldown is None else self.cooldown
