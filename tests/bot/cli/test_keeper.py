"""Bray's own Redis stops with the last command, whatever became of its keeper."""

import signal
import sys

import psutil
import pytest

from bot.processes import keeper
from bot.processes.local_redis import local_redis
from core.store.store import Store
from tests.support.processes import running, wait_for

# What every `bray` command does with Redis, without the seconds that its workers take to start.
COMMAND = """
import pathlib, sys
from bot.processes.local_redis import local_redis
with local_redis(pathlib.Path("data").absolute()) as url:
    print(url, flush=True)
    sys.stdin.read()
"""


def start(host):
    """A running command, a client, Redis's process and its keeper's."""
    command = host.start("-c", COMMAND, program=sys.executable)
    client = Store(command.stdout.readline().strip()).redis
    redis = psutil.Process(client.info()["process_id"])
    assert keeper.__file__ in redis.parent().cmdline()
    return command, client, redis, redis.parent()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
@pytest.mark.parametrize("leave", ["exit", "kill"])
def test_redis_serves_until_the_last_command_and_no_longer(host, stop, leave):
    command, client, redis, its_keeper = start(host)
    its_keeper.send_signal(stop)
    if stop == signal.SIGKILL:
        wait_for(lambda: [one for one in running(command.children()) if one != its_keeper])
    assert client.ping() and running([redis])
    if leave == "kill":
        command.kill()
        wait_for(lambda: not running([redis]))
    else:
        command.stdin.close()
        assert (command.wait(20), running([redis])) == (0, [])


def test_a_redis_whose_keeper_and_command_were_killed_together_stops_with_the_next_command(host):
    command, _, redis, its_keeper = start(host)
    command.suspend()
    its_keeper.kill()
    command.kill()
    assert host.run("spaces").returncode == 0
    assert running([redis]) == []


def test_redis_is_still_restarted_after_its_keeper_was_killed(tmp_path):
    with local_redis(tmp_path) as url:
        first = psutil.Process(Store(url).redis.info()["process_id"])
        first.parent().kill()
        first.kill()
        wait_for(lambda: not running([first]) and keeper.request(url.removeprefix("unix://"), b"PING") == b"+PONG\r\n")
        second = psutil.Process(Store(url).redis.info()["process_id"])
    assert running([second]) == []
