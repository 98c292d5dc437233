"""Converts Discord's messages and interactions to the platform-neutral types."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import discord
from discord.abc import Snowflake

from bot.channel_source import ChannelMessage
from bot.commands import COMMANDS
from bot.messages import MENTION, Message, RepliedTo
from bot.platforms.discord import account, dialect, outgoing
from bot.platforms.discord.attachments import attachment

Person = discord.User | discord.Member

PLATFORM = "discord"
_ID = re.compile(r"[0-9]{1,20}")
_OPENING = re.compile(r"\s*(?P<prefix>\S{0,4}[^\s\w])?(?P<name>\w+)(?!\S)")
_WRITTEN = (discord.MessageType.default, discord.MessageType.reply)  # the rest are Discord's own notices


class _Words(NamedTuple):
    text: str  # without the mentions that call Bray
    addressed: bool = False
    called: bool = False


def space(guild_id: int | None) -> str:
    return f"{PLATFORM}:{guild_id or 'direct'}"


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def written(message_id: int) -> float:
    return discord.utils.snowflake_time(message_id).timestamp()


def is_personal(message: discord.Message) -> bool:
    return message.type in _WRITTEN and not (message.author.bot or message.webhook_id)


def to_channel_message(message: discord.Message, client: discord.Client, thread: int = 0) -> ChannelMessage | None:
    """Convert a person's message for learning, or return None for any other. One addressed to Bray gets no text."""
    if not is_personal(message):
        return None
    words = _words(message, client)
    text = "" if words.addressed else words.text
    within, edited = str(thread) if thread else None, message.edited_at is not None
    return ChannelMessage(str(message.id), str(message.author.id), text, written(message.id), within, edited)


def from_message(message: discord.Message, channel: Snowflake, client: discord.Client) -> Message:
    text, addressed, called = _words(message, client)
    reference = message.reference if message.type is discord.MessageType.reply else None
    if reference and isinstance(reference.resolved, discord.Message):
        called |= _is_brays(reference.resolved, client)
    elif reference:
        called |= client.user in message.mentions
    return replace(
        _origin(message.guild.id if message.guild else None, channel, message.author),
        text=text,
        addressed=addressed,
        called=called,
        names=_names(text, _people(message), message.author),
        attachments=tuple(attachment(a.url, a.filename, a.title, a.size) for a in message.attachments),
        replied=partial(_replied_to, message, reference, client) if reference else None,
    )


def from_interaction(interaction: discord.Interaction, channel: Snowflake) -> Message:
    data: Mapping[str, Any] = interaction.data or {}
    resolved = data.get("resolved", {})
    options = data.get("options", ())
    people = {
        user_id: resolved.get("members", {}).get(user_id, {}).get("nick") or user.get("global_name") or user["username"]
        for user_id, user in resolved.get("users", {}).items()
    }
    typed = " ".join(str(option.get("value")) for option in options)
    files = resolved.get("attachments", {}).values()
    return replace(
        _origin(interaction.guild_id, channel, interaction.user),
        addressed=True,
        names=_names(typed, people, interaction.user),
        attachments=tuple(attachment(a["url"], a["filename"], a.get("title"), a["size"]) for a in files),
    )


def _words(message: discord.Message, client: discord.Client) -> _Words:
    text = message.content
    if "<@" not in text or client.user is None:
        return _Words(text)
    # The list that opens after "@Bray" also offers the bot's role, which has the same name.
    role = message.guild.self_role if message.guild else None
    bray = re.compile(rf" ?<@(?:!?{client.user.id}{f'|&{role.id}' if role else ''})>")
    if first := bray.match(text):
        text = text[first.end() :].lstrip(" \n,:")
    rest, later = bray.subn("", text)
    # In a command the mention is an argument: without it, "!purge @Bray --since 1h" would purge everybody.
    opening = _OPENING.match(text)
    is_command = opening and (opening["prefix"] or first) and opening["name"].lower() in COMMANDS
    return _Words(text if is_command else rest, bool(first), bool(later))


def _is_brays(message: discord.Message, client: discord.Client) -> bool:
    """Whether Bray posted a message. A webhook post names its application, even after the webhook is deleted."""
    return message.author == client.user or message.application_id == client.application_id


async def _replied_to(
    reply: discord.Message, reference: discord.MessageReference, client: discord.Client
) -> RepliedTo | None:
    found = reference.resolved
    if found is None and reference.message_id:
        try:
            found = await reply.channel.fetch_message(reference.message_id)
        except account.UNREACHABLE:
            return None
    if not isinstance(found, discord.Message):
        return None
    if not _is_brays(found, client):
        named = Message("", "", "", "", names=_names(found.content, _people(found), reply.author))
        return RepliedTo(named.readable(dialect.displayed(found.content)))
    return _own_post(found, client)


def menu_target(interaction: discord.Interaction) -> RepliedTo | None:
    """Return the message that a menu's command was used on, if it is Bray's."""
    data: Mapping[str, Any] = interaction.data or {}
    channel: Any = interaction.channel
    found = discord.Message(
        state=interaction._state, channel=channel, data=data["resolved"]["messages"][data["target_id"]]
    )
    return _own_post(found, interaction.client) if _is_brays(found, interaction.client) else None


def _own_post(post: discord.Message, client: discord.Client) -> RepliedTo:
    label, body = dialect.split_post(post.content)
    name = None if post.author == client.user else post.author.name
    return RepliedTo(body, label or name, outgoing.button_value(post, outgoing.AGAIN), own=True)


def _origin(guild_id: int | None, channel: Snowflake, author: Person) -> Message:
    roles = author.roles if isinstance(author, discord.Member) else ()
    return Message(
        space=space(guild_id),
        channel=str(channel.id),
        user=str(author.id),
        user_name=author.display_name,
        roles=frozenset(str(role.id) for role in roles),
        parent=str(channel.parent_id) if isinstance(channel, discord.Thread) else None,
        direct=guild_id is None,
        handle=author.name,
    )


def _people(message: discord.Message) -> dict[str, str]:
    return {str(person.id): person.display_name for person in message.mentions}


def _names(text: str, people: Mapping[str, str], author: Person) -> dict[str, str]:
    found = {
        number: _name_in_server(kind, int(number), author) if kind in ("@&", "#") else people.get(number)
        for kind, number in MENTION.findall(text)
        if is_id(number)
    }
    return {number: name for number, name in found.items() if name}


def _name_in_server(kind: str, number: int, author: Person) -> str | None:
    if not isinstance(author, discord.Member):
        return None
    if kind == "@&":
        role = author.guild.get_role(number)
        return role.name if role else None
    # Anybody can type an id, and must not learn from Bray what a hidden channel is called.
    channel = author.guild.get_channel_or_thread(number)
    if channel is None or (isinstance(channel, discord.Thread) and (channel.is_private() or not channel.parent)):
        return None
    return channel.name if channel.permissions_for(author).view_channel else None
