"""Merges a backup's settings with the present ones, so that a restore lifts no restriction."""

import time
from math import inf

from msgspec.structs import replace

from core.config import ChannelConfig, Config
from core.text.content import LEVELS
from core.text.names import name_key


def stricter(saved: Config, present: Config, default_cooldown: float) -> Config:
    """Keep the stricter value of each restricting setting. The prefix, voices, personas and avatars stay as saved."""
    already_blocked = set(map(name_key, saved.blocked))
    space = _stricter_here(saved, present, default_cooldown)
    by_channel = {
        id: _channel_config(id, saved, present, space, default_cooldown) for id in saved.by_channel | present.by_channel
    }
    return replace(
        space,
        by_channel={id: own for id, own in by_channel.items() if own != ChannelConfig()},
        talk={place: voice for place, voice in saved.talk.items() if place in present.talk},
        daily={channel: daily for channel, daily in saved.daily.items() if channel in present.daily},
        trainers={id: name for id, name in saved.trainers.items() if id in present.trainers},
        channels=_channels(saved.channels, present.channels),
        slurs=saved.slurs and present.slurs,
        blocked=(*saved.blocked, *(phrase for phrase in present.blocked if name_key(phrase) not in already_blocked)),
        muted=_mutes(saved.muted, present.muted),
        chatter={id: min(chance, present.chatter[id]) for id, chance in saved.chatter.items() if id in present.chatter},
        retention=saved.retention_within(present.retention),
    )


def _stricter_here(saved: Config, present: Config, default_cooldown: float) -> Config:
    """Merge the settings that a channel may have of its own."""
    return replace(
        saved,
        cooldown=max(saved, present, key=lambda config: config.cooldown_or(default_cooldown)).cooldown,
        content=max(saved.content, present.content, key=LEVELS.index),
        names=saved.names and present.names,
        disabled=tuple(dict.fromkeys((*saved.disabled, *present.disabled))),
    )


def _channel_config(id: str, saved: Config, present: Config, space: Config, default_cooldown: float) -> ChannelConfig:
    merged = _stricter_here(saved.within((id,)), present.within((id,)), default_cooldown)
    own = saved.by_channel.get(id, ChannelConfig())
    values = {name: getattr(merged, name) for name in own.__struct_fields__}
    needed = (name for name in values if getattr(own, name) is not None or values[name] != getattr(space, name))
    return ChannelConfig(**{name: values[name] for name in needed})


def _channels(saved: dict[str, str], present: dict[str, str]) -> dict[str, str]:
    """Return the channels in both lists.

    An empty list would allow every channel, so if they share none, return the present list, or else the saved one.
    """
    return {id: name for id, name in saved.items() if id in present} or present or saved


def _mutes(saved: dict[str, float | None], present: dict[str, float | None]) -> dict[str, float | None]:
    """Return the saved mutes, plus each present one that is still running and ends later. None means no end."""
    ends = {where: until or inf for where, until in saved.items()}
    now = time.time()
    return saved | {where: until for where, until in present.items() if (until or inf) > max(now, ends.get(where, 0))}
