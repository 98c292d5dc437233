"""What Discord's REST API says about the bot. Nothing here touches the gateway, which rations logins."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
import discord

from bot.platforms.discord.permissions import needed
from core.errors import Refusal
from core.settings import Settings

UNREACHABLE = (OSError, aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound)
_PATIENCE_SECONDS = 3

NEW_TOKEN = (
    "Open your application at https://discord.com/developers/applications, press Reset Token on its Bot page "
    "and put the new token in .env."
)
BAD_TOKEN = f"Discord does not accept BRAY_DISCORD_TOKEN. {NEW_TOKEN}"
TURN_ON_INTENT = (
    "Turn on Message Content Intent on the Bot page at https://discord.com/developers/applications, then restart Bray."
)


def token(settings: Settings) -> str:
    if settings.discord_token is None:
        raise Refusal(f"BRAY_DISCORD_TOKEN is not set. {NEW_TOKEN}")
    secret = settings.discord_token.get_secret_value().strip()
    if not (secret.isascii() and secret.isprintable()):
        raise Refusal(BAD_TOKEN)
    return secret


@asynccontextmanager
async def application(settings: Settings) -> AsyncIterator[tuple[discord.Client, discord.AppInfo]]:
    """Sign in, or raise a Refusal that says how to get a token that works."""
    _hush_library()
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        try:
            await client.login(token(settings))
        except discord.LoginFailure:
            raise Refusal(BAD_TOKEN) from None
        assert client.application is not None
        yield client, client.application


async def fetch_channel(client: discord.Client, channel: int) -> object:
    """Raise one of UNREACHABLE rather than keep a server's other news waiting."""
    if client.is_closed():
        raise ConnectionError
    async with asyncio.timeout(_PATIENCE_SECONDS):
        return await client.fetch_channel(channel)


def may_read_messages(app: discord.AppInfo) -> bool:
    return app.flags.gateway_message_content or app.flags.gateway_message_content_limited


def invite_link(app: discord.AppInfo, settings: Settings) -> str:
    permissions = needed(learning=settings.learn_from_chat)
    return discord.utils.oauth_url(app.id, permissions=permissions, scopes=("bot", "applications.commands"))


def _hush_library() -> None:
    # Its debug log holds every message and each webhook's token, and Bray has no use for voice channels.
    logging.getLogger("discord").setLevel(logging.WARNING)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
