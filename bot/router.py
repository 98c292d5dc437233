"""Decides what a message asks for and whether its sender may have it, then runs the command."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from redis import RedisError

from bot.commands import COMMANDS, speak
from bot.commands.call import Call, Services
from bot.commands.definition import Command, Completion, Rank, Value
from bot.commands.parsing import check, parse
from bot.gate import prepare, safe
from bot.messages import Chat, Dialect, Message, Post, Reply
from bot.throttle import Throttle
from bot.turn import Turn
from bot.workers import WorkerBug
from core.config import Config
from core.errors import Refusal
from core.jobs import Place
from core.jobs.listing import Suggest
from core.text.names import nearest

LookUp = tuple[Config, Exception | None]
Values = Callable[[], dict[str, Value]]
_GREETING = (
    "Hello! I am Bray, and I do voices. Try !speak Donkey, or mention me with the words: speak Donkey. "
    "An admin can teach me any script, subtitles or book by attaching it to !train. For the rest: !help"
)
_ANSWER = replace(speak.COMMAND, run=speak.answer)
_AGAIN = replace(speak.COMMAND, run=speak.again)


class Router:
    def __init__(self, services: Services) -> None:
        self.services = services
        self._throttle = Throttle(services.settings.channel_replies_per_minute)

    async def on_message(self, message: Message, chat: Chat, looked_up: LookUp | None = None) -> None:
        config, failure = looked_up or await self._config(message)
        if not (request := _request(message, config)):
            return
        command, rest = request
        if command is _ANSWER:
            await self._serve(_ANSWER, lambda: _talk(message.readable(rest)), message, chat, config, failure)
            return
        text = rest if command.name == "config" else message.readable(rest)  # only settings have a use for ids
        await self._serve(command, lambda: check(command, parse(command, text)), message, chat, config, failure)

    async def on_slash(self, name: str, values: dict[str, Value], message: Message, chat: Chat) -> None:
        command = COMMANDS[name]
        if name != "config":
            values = {key: message.readable(one) if isinstance(one, str) else one for key, one in values.items()}
        await self._serve(
            command, lambda: check(command, values), message, chat, *await self._config(message), owed=True
        )

    async def on_again(self, token: str, message: Message, chat: Chat) -> None:
        await self._serve(_AGAIN, lambda: {"token": token}, message, chat, *await self._config(message), owed=True)

    async def concerns(self, message: Message) -> LookUp | None:
        """None if `on_message` would stay silent. Passing it the result saves a second look at the settings."""
        looked_up = await self._config(message)
        return looked_up if _request(message, looked_up[0]) else None

    async def suggest(self, completion: Completion, typed: str, message: Message) -> list[str]:
        try:
            async with asyncio.timeout(2):
                config = await self.services.desk.config(message.space)
                place = Place(message.space, message.channels, config.voice)
                found = await self.services.workers.ask(Suggest(place, typed[:100], completion == "corpus"))
        except (TimeoutError, Refusal, RedisError, WorkerBug):
            return []
        return [name for name in found.names if safe(name, config) == name and len(name) <= 100]

    async def first_sight(self, event: str) -> bool:
        try:
            return await self.services.desk.first_sight(event)
        except RedisError:
            return True  # better to explain the outage twice than not at all

    async def greeting(self, space: str, dialect: Dialect) -> Post | None:
        return prepare(Reply(_GREETING), dialect) if await self.services.desk.first_meeting(space) else None

    async def _config(self, message: Message) -> LookUp:
        """A failure is reported only if the message turns out to be meant for Bray."""
        try:
            return await self.services.desk.config(message.space), None
        except (RedisError, Refusal) as error:
            return Config(), error

    async def _serve(
        self,
        command: Command,
        values: Values,
        message: Message,
        chat: Chat,
        config: Config,
        failure: Exception | None,
        owed: bool = False,  # the platform shows an error unless something is sent
    ) -> None:
        turn = Turn(chat, config, message.user_name)

        async def work() -> Reply | None:
            denial = await _denial(command, message, chat, config)
            # Admins' own commands are never held up, so that they can always put a stop to something.
            if (denial or command.rank == Rank.MEMBER) and (
                objection := self._objection(command, message, chat, config)
            ):
                return Reply(objection, ok=False, private=True) if owed or self._notifies(message, chat) else None
            if failure:
                raise failure
            if denial:
                return Reply(denial, ok=False, private=True)
            return await command.run(Call(self.services, message, config, values(), turn.show, chat.dialect.public))

        await turn.answer(work(), private=command.private)

    def _objection(self, command: Command, message: Message, chat: Chat, config: Config) -> str | None:
        if command.rank == Rank.MEMBER and config.channels and not config.channels.keys() & message.channels:
            return f"I only talk in {', '.join(config.channels.values())}. Ask me there."
        if not chat.dialect.public:
            return None
        return self._throttle.objection(
            message, command.name, config.cooldown_or(self.services.settings.cooldown_seconds)
        )

    def _notifies(self, message: Message, chat: Chat) -> bool:
        return not chat.dialect.public or self._throttle.may_notify(message)


def _request(message: Message, config: Config) -> tuple[Command, str] | None:
    """The command that a message asks for, and the text after its name."""
    text = message.text.strip()
    prefixed = text[: len(config.prefix)].casefold() == config.prefix.casefold()
    if not (prefixed or message.addressed):
        return None
    body = text[len(config.prefix) :] if prefixed else text
    name, *rest = body.split(maxsplit=1) or ["help" if message.addressed else ""]
    if name.lower() in COMMANDS and not body[:1].isspace():
        return COMMANDS[name.lower()], "".join(rest)
    return (_ANSWER, body) if message.addressed else None  # an unknown "!word" may be another bot's


def _talk(text: str) -> dict[str, Value]:
    words = text.split()
    if len(words) <= 2 and (meant := nearest(words[0], COMMANDS, cutoff=0.8)):
        raise Refusal(f"Did you mean !{' '.join([meant, *words[1:]])}?")
    return {"text": text}


async def _denial(command: Command, message: Message, chat: Chat, config: Config) -> str | None:
    if command.rank == Rank.MEMBER:
        return None
    if message.direct:
        return f"!{command.name} works only in a server. Here I have just the starter voices: see !voices"
    trainer = not config.trainers.keys().isdisjoint({message.user, *message.roles})
    if (trainer and command.rank == Rank.TRAINER) or await chat.is_admin():
        return None
    who = "admins and trainers" if command.rank == Rank.TRAINER else "admins"
    return f"!{command.name} is for {who}. Ask one of them, or see what you can do with !help"
