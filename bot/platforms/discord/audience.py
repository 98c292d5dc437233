"""Who can read a channel, judged by roles and overwrites. Bray does not ask for the list of members.

So any member may hold any set of roles. Bots do not count as readers.
"""

from itertools import combinations_with_replacement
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


class Readers:
    """Everybody who can see a message in one channel."""

    def __init__(self, place: Host) -> None:
        guild, roles = place.guild, place.guild.roles
        self._place, self._everyone = place, guild.id
        self._bases = {role.id: role.permissions.value for role in roles}
        self._ignored = {guild.id, guild.me.id, guild.owner_id}
        for role in roles:
            if role.tags and role.tags.bot_id:
                self._ignored |= {role.id, role.tags.bot_id}
            elif role.permissions.administrator:  # its holders read everything
                self._ignored.add(role.id)
        self._here = self._rules(place, _VIEW)

    def all_read(self, source: Host) -> bool:
        """Whether they can all read the whole of another channel in the server."""
        if source.nsfw and not self._place.nsfw:
            return False
        reading = to_read(source).value
        here, there, none = self._here, self._rules(source, reading), _Rule()
        roles, members = {(none, none)}, {(none, none)}  # equal rules are tried once
        for id in (here.keys() | there.keys()) - self._ignored:
            (roles if id in self._bases else members).add((here.get(id, none), there.get(id, none)))
        # If any set of roles is let into one channel and kept out of the other, then so is a pair of them: one role
        # that lets in, and one that keeps out.
        return all(
            _granted(there[self._everyone], first[1], second[1], own_there) == reading
            for first, second in combinations_with_replacement(roles, 2)
            for own_here, own_there in members
            if _granted(here[self._everyone], first[0], second[0], own_here)
        )

    def _rules(self, channel: Host, mask: int) -> dict[int, _Rule]:
        """Return the rule of every role, and of each member with an overwrite, by id. Only `mask`'s bits are kept."""
        rules = {id: _Rule(base & mask) for id, base in self._bases.items()}
        for who, overwrite in channel.overwrites.items():
            allow, deny = overwrite.pair()
            rules[who.id] = _Rule(self._bases.get(who.id, 0) & mask, allow.value & mask, deny.value & mask)
        return rules


def _granted(everyone: _Rule, first: _Rule, second: _Rule, member: _Rule) -> int:
    """Return the permissions of a member with two roles, applying overwrites in Discord's order."""
    granted = (everyone.base | first.base | second.base) & ~everyone.deny | everyone.allow
    granted = granted & ~(first.deny | second.deny) | first.allow | second.allow
    return granted & ~member.deny | member.allow
