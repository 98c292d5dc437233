"""Reads the bot's account through Discord's REST API. Nothing here uses the gateway, which limits logins."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
import discord

from bot.platforms.discord.permissions import NEEDED
from core.errors import Refusal
from core.settings import Settings

UNREACHABLE = (OSError, aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound)
_TIMEOUT_SECONDS = 3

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
    """Log in, and yield the client and its application. A bad token raises a Refusal that says how to get a new one."""
    _quiet_library_logs()
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        try:
            await client.login(token(settings))
        except discord.LoginFailure:
            raise Refusal(BAD_TOKEN) from None
        assert client.application is not None
        yield client, client.application


async def fetch_channel(client: discord.Client, channel: int) -> object:
    """Fetch a channel, or soon raise one of UNREACHABLE, so that the server's other events are not held up."""
    if client.is_closed():
        raise ConnectionError
    async with asyncio.timeout(_TIMEOUT_SECONDS):
        return await client.fetch_channel(channel)


def may_read_messages(app: discord.AppInfo) -> bool:
    return app.flags.gateway_message_content or app.flags.gateway_message_content_limited


def invite_link(app: discord.AppInfo) -> str:
    return discord.utils.oauth_url(app.id, permissions=NEEDED, scopes=("bot", "applications.commands"))


def _quiet_library_logs() -> None:
    # discord.py's debug log holds every message and each webhook's token, and Bray has no use for voice channels.
    logging.getLogger("discord").setLevel(logging.WARNING)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
