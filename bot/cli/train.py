"""`bray train`: `!train` for files on the host."""

import asyncio
import sys
from argparse import ArgumentParser
from dataclasses import replace

from bot.cli import stack
from bot.cli.arguments import add_options, add_space_options, values_of
from bot.commands.train import COMMAND
from bot.platforms.terminal.files import open_path
from bot.platforms.terminal.session import TerminalChat, TerminalSession
from bot.processes.supervisor import Supervisor
from core.corpora.catalog import corpus_name
from core.jobs import BUILD
from core.settings import load_settings


def train(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor) -> int:
    parser.add_argument("corpus", help="the corpus to make or add to")
    parser.add_argument("files", nargs="*", metavar="FILE", help="files or folders; with none, the model is rebuilt")
    add_space_options(parser)
    add_options(parser, COMMAND.options)
    given, settings = parser.parse_intermixed_args(arguments), load_settings()
    if not given.files and "/" in given.corpus:
        parser.error("name the corpus before the files: bray train shrek shrek.txt")
    files = tuple(open_path(path, settings.limits) for path in given.files)
    values = {"corpus": corpus_name(given.corpus), **values_of(given, COMMAND.options)}
    chat = TerminalChat(admin=True, on_progress=_draw)
    supervisor.start(BUILD)

    async def run() -> None:
        async with stack.router(settings, supervisor) as router:
            message = replace(
                TerminalSession(router, given.space, given.channel).message(), attachments=files, open_path=None
            )
            await router.on_slash(COMMAND.name, values, message, chat)

    asyncio.run(run())
    _draw("")
    assert chat.answer
    print(chat.answer.labelled, file=sys.stdout if chat.answer.ok else sys.stderr)
    return 0 if chat.answer.ok else 1


def _draw(progress: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{progress}", end="", file=sys.stderr, flush=True)
