"""Command-line options that more than one subcommand has."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable

from bot.commands.call import Value
from bot.commands.definition import Parameter


def add_space_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--space", default="local", type=_space, help="local, shared, discord:ID or slack:ID (default: local)"
    )
    parser.add_argument("--channel", default="terminal", help="the channel to act in; on a platform, its id")


def add_options(parser: ArgumentParser, options: Iterable[Parameter]) -> None:
    for option in options:
        if option.kind is bool:
            parser.add_argument(
                f"--{option.name}", dest=option.name, action="store_const", const=True, help=option.help
            )
        else:
            parser.add_argument(f"--{option.name}", dest=option.name, type=option.kind, help=option.help)


def values_of(given: Namespace, options: Iterable[Parameter]) -> dict[str, Value]:
    return {option.name: value for option in options if (value := getattr(given, option.name)) is not None}


def _space(text: str) -> str:
    if not re.fullmatch(r"[\w:.-]{1,80}", text) or text.endswith(":direct"):
        raise ArgumentTypeError("a space is named like local, shared, discord:812 or slack:T04")
    return text
