"""`bray chat`."""

import asyncio
import sys
from argparse import ArgumentParser

from bot.cli import stack
from bot.cli.arguments import add_space_options
from bot.platforms.terminal import piped
from bot.platforms.terminal.session import TerminalSession
from bot.processes.supervisor import Supervisor
from core.engines.setup import OFF
from core.engines.specs import TRANSFORMER
from core.settings import load_settings


def chat(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor | None) -> None:
    add_space_options(parser)
    parser.add_argument("--user", default="you", help="who is typing")
    parser.add_argument("--member", action="store_true", help="act as a member, not an admin")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each line of input")
    given, settings = parser.parse_args(arguments), load_settings()

    async def converse() -> None:
        async with stack.router(settings, supervisor) as router:
            session = TerminalSession(router, given.space, given.channel, given.user, not given.member)
            if given.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
                await piped.converse(session, given.json)
                return
            from bot.platforms.terminal import interactive

            if supervisor and settings.model != OFF:  # it takes a while to load, so begin before the first question
                asyncio.get_running_loop().call_later(stack.HEAD_START_SECONDS, supervisor.start, TRANSFORMER.queue)
            await interactive.converse(session, settings.data_dir / "history")

    asyncio.run(converse())
