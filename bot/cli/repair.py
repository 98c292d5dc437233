"""`bray repair`."""

from argparse import ArgumentParser

from bot.processes.local_redis import repair_redis
from bot.processes.supervisor import Supervisor
from core.errors import Refusal
from core.settings import load_settings


def repair(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor) -> None:
    parser.parse_args(arguments)
    settings = load_settings()
    if settings.redis_url:
        raise Refusal('I can repair only my own Redis. For yours, see "Damaged Redis files" in docs/faults.md.')
    print(repair_redis(settings.data_dir) or "Redis starts from its files, so there is nothing to repair.")
