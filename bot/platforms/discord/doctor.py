"""Discord's part of `bray doctor`."""

import asyncio
from collections.abc import Iterator

import discord

from bot.platforms.discord import account
from bot.platforms.discord.permissions import NEEDED, lacking
from bot.platforms.platform import Finding
from core.errors import Refusal
from core.settings import Settings

_TIMEOUT_SECONDS = 15
_PAGE = 200


async def check(settings: Settings) -> list[Finding]:
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS), account.application(settings) as (client, app):
            # Guild objects leave out the bot's permissions, which the raw list has.
            rows = await client.http.get_guilds(_PAGE, with_counts=False)
            commands = await client.http.get_global_commands(app.id)
    except Refusal:
        return [Finding("Discord token", "not accepted", account.NEW_TOKEN)]
    except account.UNREACHABLE:
        fix = "Check that this machine can reach discord.com, and see https://discordstatus.com."
        return [Finding("Discord", "not reachable", fix)]
    servers = [(row["name"], discord.Permissions(int(row.get("permissions", 0)))) for row in rows]
    registered = f"{len(commands)} registered" if commands else "none yet; Bray registers them when it starts"
    return [*_portal(app), Finding("Discord commands", registered), *_servers(servers, account.invite_link(app))]


def _portal(app: discord.AppInfo) -> Iterator[Finding]:
    yield Finding("Discord token", f"accepted, for {app.name}")
    if account.may_read_messages(app):
        yield Finding("Discord Message Content intent", "on")
    else:
        state = "off, so only slash commands, mentions and direct messages work, and no channel can be learned"
        yield Finding("Discord Message Content intent", state, account.TURN_ON_INTENT)
    if app.interactions_endpoint_url:
        fix = "Clear Interactions Endpoint URL on the application's General Information page."
        yield Finding("Discord slash commands", "sent to a web address instead of Bray", fix)
    if app.bot_require_code_grant:
        fix = "Turn off Requires OAuth2 Code Grant on the application's Bot page."
        yield Finding("Discord invite link", "cannot add Bray to a server", fix)


def _servers(servers: list[tuple[str, discord.Permissions]], invite: str) -> Iterator[Finding]:
    if not servers:
        yield Finding("Discord servers", "none joined", f"Invite Bray: {invite}")
        return
    yield Finding("Discord servers", f"{len(servers)}{' or more' if len(servers) == _PAGE else ''} joined")
    for name, granted in servers:
        if missing := lacking(granted, NEEDED):
            fix = f"Turn that on under Server Settings > Roles > Bray's role > Permissions, or open {invite}"
            yield Finding(f"Discord server {name}", f"Bray lacks {', '.join(missing)}", fix)
