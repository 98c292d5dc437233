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
    looks: str = ""  # what stands for its value in help, if not N or NAME
    slash_only: bool = False  # in typed text there is no telling where it ends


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
    takes_ids: bool = False  # mentions reach it as ids, and not as names
    a_right: bool = False  # no mute or choice of channels keeps a member from it
    private: bool = False  # its replies are for the asker alone, where the platform allows
    verbatim: bool = False  # the last argument keeps its quotes, which mean something to it
    prose: bool = False  # its one argument keeps its spacing too, and any `--word` that is unlike an option
