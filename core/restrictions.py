"""Merges a backup's settings with the present ones, so that a restore lifts no restriction."""

import time
from math import inf

from msgspec.structs import replace

from core.config import Config
from core.text.names import name_key


def stricter(saved: Config, present: Config, default_cooldown: float) -> Config:
    """Keep the stricter value of each restricting setting. The prefix, voice and avatars stay as saved."""
    already_blocked = set(map(name_key, saved.blocked))
    return replace(
        saved,
        trainers={id: name for id, name in saved.trainers.items() if id in present.trainers},
        channels=_channels(saved.channels, present.channels),
        cooldown=max(saved, present, key=lambda config: config.cooldown_or(default_cooldown)).cooldown,
        slurs=saved.slurs and present.slurs,
        blocked=(*saved.blocked, *(phrase for phrase in present.blocked if name_key(phrase) not in already_blocked)),
        muted=_mutes(saved.muted, present.muted),
        chatter={id: min(chance, present.chatter[id]) for id, chance in saved.chatter.items() if id in present.chatter},
        retention=saved.retention_within(present.retention),
    )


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
