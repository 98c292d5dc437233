"""Who can read a channel, judged by roles and overwrites. Bray does not ask for the list of members.

So any member may hold any set of roles. Bots do not count as readers.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import combinations_with_replacement
from operator import or_
from typing import NamedTuple

import discord

from bot.platforms.discord.permissions import Host, to_read

_VIEW = discord.Permissions(view_channel=True).value  # enough to see a message as it arrives


class _Rule(NamedTuple):
    """The permission bits that a role or a member has in one channel."""

    base: int = 0  # server-wide
    allow: int = 0
    deny: int = 0


def is_private(channel: Host | discord.Thread) -> bool:
    """Whether any member of the server might be unable to read the channel."""
    if isinstance(channel, discord.Thread):
        return channel.is_private() or not channel.parent or is_private(channel.parent)
    reading = to_read(channel)
    if channel.nsfw or not reading <= channel.permissions_for(channel.guild.default_role):
        return True
    return any(
        overwrite.pair()[1].value & reading.value and not (isinstance(who, discord.Role) and who.is_bot_managed())
        for who, overwrite in channel.overwrites.items()
    )


def readers_within(place: Host, source: Host) -> bool:
    """Whether everybody who can see a message in `place` can also read all of `source`."""
    if source.nsfw and not place.nsfw:
        return False
    guild, reading = source.guild, to_read(source).value
    here, there = _rules(place, _VIEW), _rules(source, reading)
    ignored = {guild.id, guild.me.id, guild.owner_id}
    for role in guild.roles:
        if role.tags and role.tags.bot_id:
            ignored |= {role.id, role.tags.bot_id}
        elif role.permissions.administrator:  # its holders read everything
            ignored.add(role.id)
    roles, members = {(_Rule(), _Rule())}, {(_Rule(), _Rule())}  # equal rules are tried once
    for id in (here.keys() | there.keys()) - ignored:
        (roles if guild.get_role(id) else members).add((here.get(id, _Rule()), there.get(id, _Rule())))
    # If any set of roles is let into one channel and kept out of the other, then so is a pair of them: one role that
    # lets in, and one that keeps out.
    return all(
        _granted(there[guild.id], (first[1], second[1]), own_there) == reading
        for first, second in combinations_with_replacement(roles, 2)
        for own_here, own_there in members
        if _granted(here[guild.id], (first[0], second[0]), own_here)
    )


def _rules(channel: Host, mask: int) -> dict[int, _Rule]:
    """Return the rule of every role, and of each member who has an overwrite, by id. Only `mask`'s bits are kept."""
    rules = {role.id: _Rule(role.permissions.value & mask) for role in channel.guild.roles}
    for who, overwrite in channel.overwrites.items():
        allow, deny = overwrite.pair()
        rules[who.id] = _Rule(rules.get(who.id, _Rule()).base, allow.value & mask, deny.value & mask)
    return rules


def _granted(everyone: _Rule, roles: Iterable[_Rule], member: _Rule) -> int:
    """Return a member's permissions, applying overwrites in Discord's order."""
    together = _Rule(*(reduce(or_, bits) for bits in zip(*roles, strict=True)))
    granted = everyone.base | together.base
    for rule in (everyone, together, member):
        granted = granted & ~rule.deny | rule.allow
    return granted
