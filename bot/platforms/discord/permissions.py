"""Checks Bray's permissions in the cache before it acts, since Discord blocks an address that gets many 403s."""

import discord
from discord import Permissions
from discord.abc import GuildChannel, Messageable

Host = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | discord.StageChannel  # not a thread

_NAMES = {
    "View Channel": Permissions(view_channel=True),
    "Send Messages": Permissions(send_messages=True),
    "Send Messages in Threads": Permissions(send_messages_in_threads=True),
    "Attach Files": Permissions(attach_files=True),
    "Manage Webhooks": Permissions(manage_webhooks=True),
    "Read Message History": Permissions(read_message_history=True),
    "Connect": Permissions(connect=True),
}
# What the invite link asks for. Buttons, message menus and slash commands need no permission.
NEEDED = Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    manage_webhooks=True,
    read_message_history=True,
)


def to_read(channel: Host) -> Permissions:
    """Return the permissions that are needed to read all of a channel's messages."""
    vocal = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    return Permissions(view_channel=True, read_message_history=True, connect=vocal)


def lacking(granted: Permissions, wanted: Permissions) -> list[str]:
    """Return the permissions that are wanted and not granted, named as in Discord's settings."""
    if granted.administrator:
        return []
    return [name for name, one in _NAMES.items() if one <= wanted and not one <= granted]


def obstacle(channel: Messageable | Host, *, files: bool = False, webhooks: bool = False) -> str | None:
    """Return the first permission that Bray lacks for posting in a channel, or None."""
    in_thread = isinstance(channel, discord.Thread)
    if not (isinstance(channel, GuildChannel) or (isinstance(channel, discord.Thread) and channel.parent)):
        return None
    wanted = Permissions(
        view_channel=True,
        send_messages=not in_thread,
        send_messages_in_threads=in_thread,
        attach_files=files,
        manage_webhooks=webhooks,
    )
    return next(iter(lacking(channel.permissions_for(channel.guild.me), wanted)), None)
