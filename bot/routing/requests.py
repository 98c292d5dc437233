"""Decides what a message asks for: a command, an answer, or at random an unprompted line (chatter)."""

import contextlib
import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from redis import RedisError

from bot.commands import COMMANDS, ask, speak
from bot.commands.call import Value
from bot.commands.definition import Command
from bot.commands.parsing import check, parse
from bot.dispatch.workers import WorkerBug
from bot.memory import Memory
from bot.messages import Message
from bot.services import Services
from core.config import Config
from core.errors import Refusal
from core.jobs import Origin
from core.text.names import nearest

ANSWER = replace(ask.COMMAND, run=ask.answer)
CHATTER = replace(speak.COMMAND, run=ask.chatter)
AGAIN = replace(speak.COMMAND, run=speak.again)


@dataclass(frozen=True)
class Request:
    command: Command
    values: Callable[[Message], dict[str, Value]]  # parses the command's values; may raise a Refusal
    config: Config
    failure: Exception | None = None  # why the space's settings could not be read; `config` then holds the defaults
    must_reply: bool = False  # the platform shows an error unless something is sent


async def request_in(message: Message, services: Services, config: Config, failure: Exception | None) -> Request | None:
    text = message.text.strip()
    prefixed = text[: len(config.prefix)].casefold() == config.prefix.casefold()
    body = text[len(config.prefix) :] if prefixed else text
    answer = Request(ANSWER, lambda named: {"text": named.readable(text)}, config, failure)
    # In the terminal all text is addressed, so during a talk, "help me" is no command.
    may_be_talk = text and not (prefixed or failure) and (message.open_path or not message.addressed)
    if may_be_talk and await _is_in_talk(message, services, config):
        return None if text.startswith("\\") else answer
    name, *rest = body.split(maxsplit=1) or ["help" if message.addressed else ""]
    if (prefixed or message.addressed) and not body[:1].isspace() and (command := COMMANDS.get(name.lower())):
        return Request(
            command, lambda named: check(command, parse(command, typed(command, named, "".join(rest)))), config, failure
        )
    if message.addressed:
        return Request(ANSWER, lambda named: _unless_misspelled(named.readable(body)), config, failure)
    if prefixed:
        return None  # an unknown "!word" may be another bot's
    if message.called or (config.names and await _begins_with_name(message, services, config)):
        return answer
    chance = next((config.chatter[channel] for channel in message.channels if channel in config.chatter), 0)
    return replace(answer, command=CHATTER) if text and 100 * random.random() < chance else None


async def _is_in_talk(message: Message, services: Services, config: Config) -> bool:
    memory = Memory(services.store, message)
    with contextlib.suppress(RedisError, Refusal):  # most messages are not for Bray, and get no error
        return memory.place in config.talk or memory.talk_in(await memory.read()) is not None
    return False


async def _begins_with_name(message: Message, services: Services, config: Config) -> bool:
    with contextlib.suppress(RedisError, Refusal, WorkerBug):
        origin = Origin(message.space, message.audience, config.voice)
        return await ask.voice_addressed(services.workers, origin, message.text.strip()) is not None
    return False


def typed(command: Command, message: Message, text: str) -> str:
    return text if command.takes_ids else message.readable(text)


def _unless_misspelled(text: str) -> dict[str, Value]:
    words = text.split()
    if 0 < len(words) <= 2 and (meant := nearest(words[0], COMMANDS, cutoff=0.8)):
        raise Refusal(f"Did you mean !{' '.join([meant, *words[1:]])}?")
    return {"text": text}
