"""docker-compose.yml, without a Docker engine: each service's command line runs as a local process."""

import asyncio
import re
import shutil
import subprocess

import pytest
import yaml

from tests.support.discord.standin import StandIn
from tests.support.processes import ROOT, free_port, wait_for
from tests.support.slack_server import SlackServer


def services(**variables):
    text = (ROOT / "docker-compose.yml").read_text()
    while "${" in text:  # the innermost first
        text = re.sub(r"\$\{(\w+):-([^${}]*)\}", lambda match: variables.get(match[1], match[2]), text)
    return yaml.safe_load(text)["services"]


def test_compose_accepts_the_file():
    command = [shutil.which("docker-compose")] if shutil.which("docker-compose") else ["docker", "compose"]
    if not shutil.which(command[0]) or subprocess.run([*command, "version"], capture_output=True).returncode:
        pytest.skip("Docker Compose is not installed")
    done = subprocess.run(
        [*command, "--profile", "gpu", "config", "--services"], cwd=ROOT, capture_output=True, text=True
    )
    assert sorted(done.stdout.split()) == ["bot", "redis", "rnn", "rnn-gpu", "worker"], done.stderr


def test_nothing_is_published_and_everything_restarts_with_capped_logs():
    for service in services().values():
        assert "ports" not in service
        assert (service["restart"], service["logging"]["options"]["max-size"]) == ("unless-stopped", "10m")


@pytest.mark.parametrize("password", ["", "hay123"])
async def test_each_service_passes_its_health_check_and_one_bot_serves_both_platforms(host, password):
    port, defined = str(free_port()), services(REDIS_PASSWORD=password)
    redis = defined.pop("redis")
    del defined["rnn-gpu"]  # the same command line as rnn

    def redis_is_healthy():
        check = redis["healthcheck"]["test"][1].replace("redis-cli", f"redis-cli -p {port}")
        env = host.env | {name: value or "" for name, value in redis["environment"].items()}
        return subprocess.run(check, shell=True, env=env, capture_output=True).returncode == 0

    host.start(*redis["command"][1:], "--port", port, "--bind", "127.0.0.1", program=redis["command"][0])
    wait_for(redis_is_healthy)

    async with StandIn() as discord, SlackServer() as slack:
        dotenv = {
            "BRAY_DISCORD_TOKEN": discord.token,
            "BRAY_SLACK_BOT_TOKEN": slack.bot_token,
            "BRAY_SLACK_APP_TOKEN": slack.app_token,
            "SLACK_API_URL": slack.api_url,
        }

        def environment(name):
            own = {
                key: value.replace("redis:6379", f"127.0.0.1:{port}")
                for key, value in defined[name]["environment"].items()
            }
            return dotenv | own | {"DISCORD_STAND_IN": discord.url if name == "bot" else ""}

        def healthy(name):
            return host.run(*defined[name]["healthcheck"]["test"][2:], **environment(name)).returncode == 0

        assert not healthy("worker")
        for name, service in defined.items():
            host.start(*service["command"], **environment(name))
        for name in defined:
            await asyncio.to_thread(wait_for, lambda name=name: healthy(name))
        await discord.message(discord.world.users["ann"], discord.world.channels["general"], "!speak Donkey")
        await asyncio.to_thread(wait_for, lambda: any(post.name == "Donkey" for post in discord.world.posts))
        await asyncio.to_thread(host.stop)
    assert [process.returncode for process in host.started] == [0, 0, 0, 0]
