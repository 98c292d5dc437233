"""What a space's admins have set with `!config`."""

import re
import time
from collections.abc import Iterable
from math import inf

from msgspec import Struct
from msgspec.structs import asdict, replace

from core.text.censor import Censor
from core.text.content import Level

DEFAULT_PREFIX = "!"
MOST_AVATARS = 200
_COMMAND = re.compile(r"(?<!\S)!(?=[a-z]{4})")


class ChannelConfig(Struct, frozen=True, omit_defaults=True):
    """The settings that a channel and its threads may have of their own. None leaves one as the space has it."""

    voice: str | None = None
    cooldown: float | None = None
    names: bool | None = None
    content: Level | None = None
    disabled: tuple[str, ...] | None = None  # besides the space's; if empty, none at all


class Daily(Struct, frozen=True):
    """When a channel gets the line of the day."""

    minute: int  # of the day, in UTC
    voice: str | None = None  # a path
    since: float = 0  # when it was set: a time that had passed by then is not made up for


class Config(Struct, frozen=True, omit_defaults=True):
    prefix: str = DEFAULT_PREFIX
    voice: str | None = None  # a path such as "shrek/Donkey"
    trainers: dict[str, str] = {}  # ids of roles and users, with their names
    channels: dict[str, str] = {}  # ids and names of the channels to talk in; empty means all
    cooldown: float | None = None  # seconds; None means the operator's setting
    avatars: dict[str, str] = {}  # URLs by the voice's name key
    slurs: bool = False  # whether slurs are allowed
    blocked: tuple[str, ...] = ()  # phrases
    muted: dict[str, float | None] = {}  # end time (None: indefinite) by channel id, or "" for all channels
    chatter: dict[str, float] = {}  # by channel: the chance of an unprompted reply, in percent
    retention: int | None = None  # days that a learned channel's messages are kept
    content: Level = "normal"
    names: bool = False  # whether "Donkey, why…" is answered without a mention
    personas: dict[str, str] = {}  # descriptions by the voice's path
    talk: dict[str, str] = {}  # the path of the voice that answers everybody, by channel or thread
    by_channel: dict[str, ChannelConfig] = {}
    disabled: tuple[str, ...] = ()  # the commands for which members get silence
    daily: dict[str, Daily] = {}  # by channel
    pictures: dict[str, str] = {}  # uploaded avatars by the voice's name key, as tokens in `state.AVATARS`

    @property
    def censor(self) -> Censor:
        return Censor(self.slurs, self.blocked, self.content)

    def within(self, channels: tuple[str, ...]) -> "Config":
        """Return the settings that hold in a channel, given as its id and then its parent's."""
        own = (asdict(self.by_channel[channel]) for channel in reversed(channels) if channel in self.by_channel)
        changes = {name: value for settings in own for name, value in settings.items() if value is not None}
        if changes.get("disabled"):
            changes["disabled"] = tuple(dict.fromkeys((*self.disabled, *changes["disabled"])))
        return replace(self, **changes) if changes else self

    def with_prefix(self, text: str) -> str:
        """Swap this space's prefix into a reply. Replies are written with "!" before each command."""
        return text if self.prefix == DEFAULT_PREFIX else _COMMAND.sub(lambda _: self.prefix, text)

    def is_trainer(self, user: str, roles: Iterable[str]) -> bool:
        return not self.trainers.keys().isdisjoint({user, *roles})

    def muted_in(self, channels: tuple[str, ...]) -> bool:
        return any((self.muted[key] or inf) > time.time() for key in ("", *channels) if key in self.muted)

    def retention_within(self, operator_setting: int | None) -> int | None:
        return min(filter(None, (self.retention, operator_setting)), default=None)

    def cooldown_or(self, operator_setting: float) -> float:
        return operator_setting if self.cooldown is None else self.cooldown
