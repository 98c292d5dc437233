"""Picks the subcommand. This module imports little, so that a worker can start while the rest of the bot loads."""

import argparse
import io
import os
import signal
import sys
from importlib import import_module

from bot.processes.supervisor import Supervisor
from core.errors import Refusal

# name: (module, function, what it does)
SUBCOMMANDS = {
    "chat": ("chat", "chat", "Talk to Bray in this terminal"),
    "train": ("train", "train", "Learn files or folders on this machine"),
    "read": ("read", "read", "Print the lines that Bray would learn from files, as JSON Lines"),
    "bot": ("serve", "bot_only", "Run the bot alone, without workers"),
    "worker": ("serve", "workers_only", "Run workers alone, without the bot"),
    "spaces": ("spaces", "spaces", "List what each space holds, or wipe one"),
    "backup": ("backup", "backup", "Write all that Bray keeps to one file, while it runs"),
    "restore": ("restore", "restore", "Bring back a backup, less what has been erased since"),
    "rekey": ("rekey", "rekey", "Encrypt all that Bray keeps with a new key"),
    "repair": ("repair", "repair", "Make Bray's own Redis start again after damage to its files"),
    "doctor": ("doctor", "doctor", "Check the set-up, and name the fix for each fault"),
    "health": ("doctor", "health", "Exit with 0 if a role is running on this host; for health checks"),
}
_EVERYTHING = ("serve", "everything", "")


def main() -> int:
    name, arguments = _choose(sys.argv[1:])
    module, function, summary = SUBCOMMANDS.get(name, _EVERYTHING)
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda *_: signal.raise_signal(signal.SIGINT))
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:  # shells ignore SIGINT in background jobs
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # whatever the locale
    try:
        with Supervisor() as supervisor:
            if name in ("", "chat", "train"):
                supervisor.start("speak")
            parser = argparse.ArgumentParser(f"bray {name}", description=summary)
            run = getattr(import_module(f"bot.cli.{module}"), function)
            return int(run(parser, arguments, supervisor) or 0)
    except Refusal as refusal:
        from core.text.plain import without_controls

        print(without_controls(str(refusal)), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # `bray read book.txt | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _choose(arguments: list[str]) -> tuple[str, list[str]]:
    if not arguments or arguments[0] in SUBCOMMANDS:
        return "".join(arguments[:1]), arguments[1:]
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        "bray",
        description="Alone, runs Redis, the workers, and each platform that has a token, or else the terminal chat.",
    )
    parser.add_argument("--version", action="version", version=f"bray {version('bray')}")
    choices = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (_, _, summary) in SUBCOMMANDS.items():
        choices.add_parser(name, help=summary)
    parser.parse_args(arguments)  # prints the help, the version or the mistake, and exits
    raise SystemExit(2)
