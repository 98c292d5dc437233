"""Decides what a message asks for: a command, an answer, or at random an unprompted line (chatter)."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.commands import COMMANDS, conversation, speak
from bot.commands.call import Value
from bot.commands.definition import Command
from bot.commands.parsing import check, parse
from bot.messages import Message
from core.config import Config
from core.errors import Refusal
from core.text.names import nearest

ANSWER = replace(speak.COMMAND, run=conversation.answer)
CHATTER = replace(speak.COMMAND, run=conversation.answer)
AGAIN = replace(speak.COMMAND, run=speak.again)


@dataclass(frozen=True)
class Request:
    command: Command
    values: Callable[[Message], dict[str, Value]]  # parses the command's values; may raise a Refusal
    config: Config
    failure: Exception | None = None  # why the space's settings could not be read; `config` then holds the defaults
    must_reply: bool = False  # the platform shows an error unless something is sent


def request_in(message: Message, config: Config, failure: Exception | None) -> Request | None:
    text = message.text.strip()
    prefixed = text[: len(config.prefix)].casefold() == config.prefix.casefold()
    body = text[len(config.prefix) :] if prefixed else text
    name, *rest = body.split(maxsplit=1) or ["help" if message.addressed else ""]
    if (prefixed or message.addressed) and not body[:1].isspace() and (command := COMMANDS.get(name.lower())):
        return Request(
            command, lambda named: check(command, parse(command, typed(command, named, "".join(rest)))), config, failure
        )
    if message.addressed:
        return Request(ANSWER, lambda named: _talk(named.readable(body)), config, failure)
    if prefixed:
        return None  # an unknown "!word" may be another bot's
    chance = next((config.chatter[channel] for channel in message.channels if channel in config.chatter), 0)
    if message.called or (text and 100 * random.random() < chance):
        return Request(
            ANSWER if message.called else CHATTER, lambda named: {"text": named.readable(text)}, config, failure
        )
    return None


def typed(command: Command, message: Message, text: str) -> str:
    return text if command.takes_ids else message.readable(text)


def _talk(text: str) -> dict[str, Value]:
    words = text.split()
    if 0 < len(words) <= 2 and (meant := nearest(words[0], COMMANDS, cutoff=0.8)):
        raise Refusal(f"Did you mean !{' '.join([meant, *words[1:]])}?")
    return {"text": text}
