"""How a command is declared, once, for every platform."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from bot.commands.call import Call, Value
from bot.messages import Reply

Completion = Literal["voice", "corpus"]


class Rank(IntEnum):
    MEMBER = 0
    TRAINER = 1
    ADMIN = 2


@dataclass(frozen=True)
class Parameter:
    name: str  # lower case with hyphens, valid as a Discord option
    help: str  # at most 100 characters
    kind: type[Value] = str
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    required: bool = False
    completes: Completion | None = None
    looks: str = ""  # the placeholder for its value in help, if not N or NAME
    slash_only: bool = False  # only a slash command can set it: typed text does not show where it ends
    greedy: bool = False  # once an argument is given, this option takes all the words up to the next option


@dataclass(frozen=True)
class Command:
    name: str
    summary: str  # at most 100 characters
    examples: tuple[str, ...]  # without the prefix
    run: Callable[[Call], Awaitable[Reply]]
    arguments: tuple[Parameter, ...] = ()  # in order; the last takes the rest of the text
    options: tuple[Parameter, ...] = ()  # `--name value`, anywhere in the text
    rank: Rank = Rank.MEMBER
    takes_files: bool = False
    takes_picture: bool = False
    takes_ids: bool = False  # it receives mentions as ids, not as names
    always_available: bool = False  # works even where Bray is muted or confined to other channels
    part_of: str = ""  # the command that it is disabled with
    never_throttled: bool = False  # it runs however busy the channel is; only its replies are limited
    private: bool = False  # its replies are for the asker alone, where the platform allows
    verbatim: bool = False  # the last argument keeps its quotes, for the command to interpret
    prose: bool = False  # its one argument also keeps its spacing, and any `--word` that resembles no option
    strict: bool = False  # even in prose, an unknown `--word` is refused
