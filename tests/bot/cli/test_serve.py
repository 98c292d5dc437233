import asyncio

import pytest
from pydantic import SecretStr

from bot.cli.serve import run_platforms
from bot.platforms.discord import DiscordPlatform
from bot.platforms.slack import SlackPlatform
from core.errors import Refusal
from tests.support.discord.standin import StandIn
from tests.support.discord_driver import until
from tests.support.slack_driver import pointed_at
from tests.support.slack_server import SlackServer


async def test_a_token_refused_at_the_start_ends_bray_only_when_no_platform_is_left(router, settings, caplog):
    async with StandIn() as discord, SlackServer() as slack:
        settings.discord_token = SecretStr(discord.token)
        with pointed_at(slack, settings, slack_bot_token="xoxb-wrong") as wrong:
            platforms = {"Discord": DiscordPlatform(router, wrong), "Slack": SlackPlatform(router, wrong)}
            running = asyncio.create_task(run_platforms(router.services.store, platforms))
            await until(lambda: running.done() or (platforms["Discord"].connected and "has left Slack" in caplog.text))
        assert not running.done()
        await discord.gateway.close(4004)
        with pytest.raises(Refusal, match="BRAY_DISCORD_TOKEN"):
            await running
