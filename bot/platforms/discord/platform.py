"""Staying connected to Discord."""

import asyncio
import logging

import discord
from discord.backoff import ExponentialBackoff

from bot.commands import COMMANDS
from bot.platforms.discord import account, slash
from bot.platforms.discord.client import BaseClient, Client, ShardedClient
from bot.routing.router import Router
from core.errors import Refusal
from core.settings import Settings

log = logging.getLogger(__name__)

_AUTHENTICATION_FAILED, _SHARDING_REQUIRED = 4004, 4011


class DiscordPlatform:
    def __init__(self, router: Router, settings: Settings) -> None:
        self._router = router
        self._settings = settings
        self._client: BaseClient | None = None
        self._client_type: type[BaseClient] = Client
        self._intent_refused = False

    @property
    def connected(self) -> bool:
        return bool(self._client and self._client.connected)

    async def run(self) -> None:
        """Serve until cancelled. discord.py resumes a dropped connection itself; this reconnects when it gives up."""
        # Discord resets the token of a bot that logs in 1,000 times in a day.
        backoff = ExponentialBackoff()
        while True:
            try:
                await self._serve()
            except discord.PrivilegedIntentsRequired:
                self._intent_refused = True
            except discord.ConnectionClosed as error:
                if error.code == _AUTHENTICATION_FAILED:
                    raise Refusal(account.BAD_TOKEN) from None
                if error.code == _SHARDING_REQUIRED:
                    self._client_type = ShardedClient
                log.warning("Discord closed the connection with code %d. Trying again.", error.code)
            except account.UNREACHABLE as error:
                log.warning("Discord cannot be reached (%s). Trying again.", type(error).__name__)
            await asyncio.sleep(backoff.delay())

    async def _serve(self) -> None:
        async with account.application(self._settings) as (_, app):
            reads_messages = account.may_read_messages(app) and not self._intent_refused
        log.info("Invite Bray to a Discord server: %s", account.invite_link(app))
        if not reads_messages:
            log.warning(
                "Discord's Message Content intent is off, so Bray sees slash commands, mentions and direct "
                "messages, but not `!speak`. %s",
                account.TURN_ON_INTENT,
            )
        async with self._client_type(self._router, reads_messages=reads_messages) as client:
            await client.login(account.token(self._settings))
            # In the background, since Discord's rate limit can make this wait for hours.
            publishing = asyncio.create_task(slash.publish(client, COMMANDS.values()))
            self._client = client
            try:
                await client.serve()
            finally:
                self._client = None
                publishing.cancel()
