"""Telling a person why their answer did not arrive."""

import logging
import time
from contextlib import suppress

import discord
from discord.abc import Messageable

from bot.gate import prepare
from bot.messages import Post, Reply
from bot.platforms.discord import outgoing
from bot.platforms.discord.dialect import DIALECT
from bot.platforms.discord.permissions import Host, obstacle

log = logging.getLogger(__name__)

_QUIET_SECONDS = 600
_REASONS = {
    40005: "My answer's file is too large for {place}. Ask for less.",
    50001: "I have no access to {place}. Ask an admin to give me View Channel there.",
    50013: "Discord would not let me post in {place}. Ask an admin to check my permissions there.",
    160005: "I cannot answer in {place}, which is locked. Ask me somewhere else.",
    200000: "AutoMod blocked my answer in {place}. Try again for a different one.",
}
_UNKNOWN_REASON = "Discord did not take my answer in {place}. Try again in a moment."


def need(permission: str, channel: Messageable | Host) -> str:
    return f"I need the {permission} permission in {_name(channel)}. Ask an admin to give it to me."


def missing(permission: str, channel: Messageable) -> Post:
    return _notice(need(permission, channel))


def not_removed(channel: Messageable) -> Post:
    return _notice(f"Discord did not let me remove that from {_name(channel)}. Press again, or ask a moderator.")


def rejected(error: discord.HTTPException, channel: Messageable) -> Post:
    log.warning("Discord refused a message: HTTP %d, code %d.", error.status, error.code)
    return _notice(_REASONS.get(error.code, _UNKNOWN_REASON).format(place=_name(channel)))


class Notices:
    """Delivers a notice in the channel if it can, and otherwise by direct message."""

    def __init__(self) -> None:
        self._sent: dict[tuple[int, str], float] = {}

    async def give(self, notice: Post, channel: Messageable, asker: discord.User | discord.Member) -> None:
        if obstacle(channel) is None:
            with suppress(discord.HTTPException):
                await channel.send(**outgoing.new(notice))
                return
        # An admin may have silenced Bray on purpose, in a channel where another bot has the same prefix.
        now = time.monotonic()
        self._sent = {key: when for key, when in self._sent.items() if now - when < _QUIET_SECONDS}
        if (asker.id, notice.text) not in self._sent:
            self._sent[asker.id, notice.text] = now
            with suppress(discord.HTTPException):
                await asker.send(**outgoing.new(notice))


def _notice(text: str) -> Post:
    log.warning("Could not answer on Discord: %s", text)
    return prepare(Reply(text, ok=False, private=True), DIALECT)


def _name(channel: Messageable | Host) -> str:
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        return f"#{channel.name} of {channel.guild.name}"
    return "this chat"
