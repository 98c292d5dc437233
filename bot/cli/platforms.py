"""Lists the chat platforms that have a token. A platform's library is imported only if its token is set."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.platforms.platform import Finding, Platform
from bot.routing.router import Router
from core.settings import Settings


class Configured(NamedTuple):
    name: str
    make: Callable[[Router, Settings], Platform]
    check: Callable[[Settings], Awaitable[list[Finding]]]


def configured(settings: Settings) -> list[Configured]:
    platforms = []
    if settings.discord_token:
        from bot.platforms import discord

        platforms.append(Configured("Discord", discord.DiscordPlatform, discord.check))
    if settings.slack_bot_token:
        from bot.platforms import slack

        platforms.append(Configured("Slack", slack.SlackPlatform, slack.check))
    return platforms
