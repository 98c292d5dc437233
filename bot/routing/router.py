"""The entry point for adapters. Checks the sender's rights, runs the command and records it in the audit log."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable

from redis import RedisError

from bot.commands import COMMANDS
from bot.commands.call import Call, Value
from bot.commands.definition import Completion, Rank
from bot.commands.parsing import check
from bot.dispatch.workers import WorkerBug
from bot.gate import prepare, safe
from bot.learning.listener import Listener
from bot.messages import Chat, Dialect, Message, Post, Reply
from bot.presence import Presence
from bot.routing.requests import AGAIN, ANSWER, CHATTER, Request, request_in, typed
from bot.routing.responder import Responder
from bot.routing.rights import DISABLED, MUTED, denial, is_disabled, silence
from bot.routing.throttle import Throttle
from bot.services import Services
from core.config import Config
from core.errors import Refusal
from core.jobs import Origin
from core.jobs.listing import Suggest
from core.store.records import AuditEntry
from core.store.state import AUDIT

log = logging.getLogger(__name__)
_GREETING = (
    "Hello! I am Bray, and I do voices. Try !speak Donkey, or mention me with the words: speak Donkey. "
    "An admin can teach me any script, subtitles or book by attaching it to !train. For the rest: !help"
)
_NOT_YOURS = "Only the member who asked for that, or a moderator, can remove it."
_AUDITED_CHARS = 120


class Router:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.listener, self.presence = Listener(services), Presence(services)
        self.on_request: Callable[[str, str, float], None] = lambda command, outcome, seconds: None  # for metrics
        self._throttle = Throttle(services.settings.channel_replies_per_minute)

    async def find_request(self, message: Message) -> Request | None:
        """Return the request in a message, or None if `on_message` would ignore it.

        This lets an adapter skip costly look-ups for messages that are not meant for Bray.
        """
        return await request_in(message, self.services, *await self._config(message))

    async def on_message(self, message: Message, chat: Chat, request: Request | None = None) -> None:
        """Handle a message. Call this only for messages from people, not from bots."""
        request = request or await self.find_request(message)
        if request and request.command is CHATTER:
            await self._chatter(request, message, chat)
        elif request:
            await self._serve(request, message, chat)

    async def on_slash(self, name: str, values: dict[str, Value], message: Message, chat: Chat) -> None:
        command = COMMANDS[name]
        values = {key: typed(command, message, one) if isinstance(one, str) else one for key, one in values.items()}
        request = Request(command, lambda _: check(command, values), *await self._config(message), must_reply=True)
        await self._serve(request, message, chat)

    async def on_again(self, token: str, message: Message, chat: Chat) -> None:
        await self._serve(Request(AGAIN, lambda _: {"token": token}, *await self._config(message), True), message, chat)

    async def on_guess(self, button: str, message: Message, chat: Chat) -> None:
        """Handle a press of one of a round's `Choices.buttons`."""
        values: dict[str, Value] = dict(zip(("round", "choice"), button.split(":"), strict=False))
        request = Request(COMMANDS["guess"], lambda _: values, *await self._config(message), must_reply=True)
        await self._serve(request, message, chat)

    async def on_remove(self, asker: str, message: Message, chat: Chat, *, moderator: bool = False) -> Post | None:
        """Check a press of a post's "remove" button. Return None to have it removed, or else a refusal to show."""
        allowed = message.user == asker or moderator or await chat.is_admin()
        await self._audit(message, "remove", "", Reply("", ok=allowed), admin=message.user != asker)
        return None if allowed else prepare(Reply(_NOT_YOURS, ok=False, private=True), chat.dialect)

    async def suggest(self, completion: Completion, typed: str, message: Message) -> list[str]:
        try:
            async with asyncio.timeout(2):
                config, _ = await self._config(message)
                origin = Origin(message.space, message.audience, config.voice)
                found = await self.services.workers.ask(Suggest(origin, typed[:100], completion == "corpus"))
        except TimeoutError, Refusal, RedisError, WorkerBug:
            return []
        return [name for name in found.names if safe(name, config) == name and len(name) <= 100]

    async def mark_seen(self, event: str) -> bool:
        """Return whether an event id is new, so that a platform's retries are handled only once."""
        try:
            return await self.services.store.platforms.mark_seen(event)
        except RedisError:
            return True  # better to explain the outage twice than not at all

    async def greet(self, space: str, dialect: Dialect, send: Callable[[Post], Awaitable[None]]) -> None:
        """Send the greeting, once for each space. If sending fails, the next call tries again."""
        if await self.services.store.platforms.mark_greeted(space):
            try:
                await send(prepare(Reply(_GREETING), dialect))
            except Exception:
                await self.services.store.platforms.clear_greeted(space)
                raise

    async def _config(self, message: Message) -> tuple[Config, Exception | None]:
        """Return the settings for a message's channel, or the defaults and the error if they cannot be read.

        The error is reported only if the message turns out to be meant for Bray.
        """
        try:
            return (await self.services.store.settings.config(message.space)).within(message.channels), None
        except (RedisError, Refusal) as error:
            return Config(), error

    async def _serve(self, request: Request, message: Message, chat: Chat) -> None:
        command, config = request.command, request.config
        responder = Responder(chat, config, message, self.services.store)
        values: dict[str, Value] | None = None  # None until the request passes the throttle

        async def work() -> Reply | None:
            nonlocal values
            if await is_disabled(command, chat, config):
                return Reply(DISABLED, ok=False, private=True) if request.must_reply else None
            denied = await denial(command, message, chat, config)
            # Admins' own commands are never throttled or muted, so that they can always stop something.
            if (denied or command.rank == Rank.MEMBER) and (objection := self._objection(request, message, chat)):
                told = (
                    request.must_reply
                    or not chat.dialect.public
                    or (objection != MUTED and self._throttle.may_notify(message))
                )
                return Reply(objection, ok=False, private=True) if told else None
            if request.failure:
                raise request.failure
            values = {}
            if denied:
                return Reply(denied, ok=False, private=True)
            values = request.values(message)
            call = Call(self.services, message, config, values, responder.show, chat.dialect.public, chat.is_admin)
            if self._may_reply(request, message, chat):
                return await command.run(call)
            await command.run(call)
            return None

        reply = await responder.answer(work(), command)
        name = "again" if command is AGAIN else command.name
        seconds = time.monotonic() - responder.began
        self.on_request(name, responder.outcome, seconds)
        if reply and chat.dialect.public:  # in a terminal, the log row would appear in the chat
            log.info(
                "Request %s: %s in %s, %s, %.0f ms",
                responder.reference,
                name,
                message.space,
                responder.outcome,
                1000 * seconds,
            )
        if reply and values is not None and not message.direct:
            converses = name == ANSWER.name or "more" in values  # those words are kept only as memory, which expires
            words = "" if converses or command is AGAIN else message.readable(_as_typed(request, values))
            await self._audit(message, name, words, reply, admin=command.rank != Rank.MEMBER)

    async def _chatter(self, request: Request, message: Message, chat: Chat) -> None:
        """Post an unprompted line. Nobody asked for it, so failures are silent."""
        config, gap = request.config, self.services.settings.chatter_gap_seconds
        if silence(CHATTER, message, config) or not self._throttle.may_chatter(message, gap):
            return
        responder = Responder(chat, config, message, self.services.store)
        with contextlib.suppress(Refusal, RedisError, WorkerBug):
            reply = await CHATTER.run(
                Call(
                    self.services,
                    message,
                    config,
                    request.values(message),
                    responder.show,
                    chat.dialect.public,
                    chat.is_admin,
                )
            )
            await responder.send(reply, CHATTER)

    def _objection(self, request: Request, message: Message, chat: Chat) -> str | None:
        command, config = request.command, request.config
        if (objection := silence(command, message, config)) or not chat.dialect.public or command.never_throttled:
            return objection
        cooldown = config.cooldown_or(self.services.settings.cooldown_seconds)
        return self._throttle.objection(message, command.name, cooldown, always_available=command.always_available)

    def _may_reply(self, request: Request, message: Message, chat: Chat) -> bool:
        """Whether to reply to a request that was let through. All of a crowd's guesses count, but few get a reply."""
        is_public = chat.dialect.public and not (request.must_reply or message.direct)
        return not (request.command.never_throttled and is_public) or self._throttle.may_acknowledge(message)

    async def _audit(self, message: Message, command: str, words: str, reply: Reply, *, admin: bool) -> None:
        who = (message.user, message.user_name, message.channel)
        entry = AuditEntry(time.time(), *who, command, words[:_AUDITED_CHARS], reply.voice, admin, reply.ok)
        with contextlib.suppress(RedisError):
            await self.services.store.state.append(AUDIT, message.space, entry, entry.time)


def _as_typed(request: Request, values: dict[str, Value]) -> str:
    options = {option.name for option in request.command.options}
    words = (
        str(value) if name not in options else f"--{name}" if value is True else f"--{name} {value}"
        for name, value in values.items()
    )
    return " ".join(sorted(words, key=lambda word: word.startswith("--")))
