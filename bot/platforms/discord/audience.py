"""Who can read a channel."""

import discord

from bot.platforms.discord.permissions import Host, to_read


def is_private(channel: Host | discord.Thread) -> bool:
    """Whether any member of the server might be unable to read the channel.

    A "verified" role cannot be told from a "staff" role without the list of members, which Bray does not ask for. So
    where @everyone sees nothing, every channel is private.
    """
    if isinstance(channel, discord.Thread):
        return channel.is_private() or not channel.parent or is_private(channel.parent)
    reading = to_read(channel)
    if channel.nsfw or not reading <= channel.permissions_for(channel.guild.default_role):
        return True
    return any(
        overwrite.pair()[1].value & reading.value and not (isinstance(who, discord.Role) and who.is_bot_managed())
        for who, overwrite in channel.overwrites.items()
    )
