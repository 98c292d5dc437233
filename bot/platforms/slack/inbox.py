"""Slack's events, slash commands and button presses, translated for the router."""

import asyncio
import re
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import replace
from functools import partial

from bot.messages import Message, Outlet
from bot.platforms.slack.audience import Audiences
from bot.platforms.slack.buttons import PressedChat
from bot.platforms.slack.channels import SlackChannels
from bot.platforms.slack.chat import ReplyTarget, SlackChat
from bot.platforms.slack.client import BOT_TOKEN, Identity, Json, Removed, SlackClient
from bot.platforms.slack.downloads import attachment
from bot.platforms.slack.follower import CHANGED, DELETED, Follower
from bot.platforms.slack.lookup import SlackLookup, display_name
from bot.platforms.slack.markup import AGAIN, DIALECT, GUESS, as_typed, line_in
from bot.platforms.slack.message_filter import MessageFilter
from bot.platforms.slack.threads import Threads
from bot.routing.requests import CHATTER, Request
from bot.routing.router import Router
from bot.timers import Timers
from core.errors import Refusal

_SLASH_TRAIN = re.compile(r"\s*!?train(?!\S)", re.IGNORECASE)
_HOW_TO_TRAIN = (
    "Slack cannot attach a file to a slash command. Upload the file to a channel that I am in, "
    'with "@Bray train" as its message, or "@Bray train shrek" to choose the name.'
)


class Inbox:
    def __init__(self, router: Router, client: SlackClient, identity: Identity) -> None:
        self._router = router
        self._client = client
        self._identity = identity
        self._lookup = SlackLookup(client, identity.team)
        self._message_filter = MessageFilter(identity, self._lookup)
        self.timers = Timers(router.services, "slack", self._outlet)
        self._threads = Threads(client, identity, self._lookup)
        self.channel_source = SlackChannels(client, self._lookup, self._message_filter)
        info_cache = self.channel_source.info_cache
        self.audiences = audiences = Audiences(client, info_cache)
        self.follower = follower = Follower(router, client, identity.space, info_cache, audiences, self._message_filter)
        # Each handler has a task of its own, so learning never holds up an answer.
        self.events: dict[str, Sequence[Callable[[Json], Coroutine[None, None, None]]]] = {
            "message": [self._on_message, follower.on_message],
            "app_mention": [self._on_message],
            "member_joined_channel": [audiences.on_membership, self._on_join],
            "member_left_channel": [audiences.on_membership],
            "user_change": [audiences.on_user_change],
            "app_uninstalled": [self._on_removal],
            "tokens_revoked": [self._on_removal],
            **dict.fromkeys(CHANGED, (follower.on_change,)),
            **dict.fromkeys(DELETED, (follower.on_deleted,)),
        }

    async def on_command(self, command: Json) -> None:
        channel = command["channel_id"]
        direct = await self._lookup.is_direct(channel, command.get("channel_name", ""))
        target = ReplyTarget(channel, command["user_id"], direct, response_url=command["response_url"])
        text, mentions = as_typed(command.get("text", ""))
        if _SLASH_TRAIN.match(text):
            await self._chat(target).tell(_HOW_TO_TRAIN)
            return
        message = await self._named(self._message(target, text, addressed=True), mentions)
        await self._router.on_message(message, self._chat(target))

    async def on_press(self, press: Json) -> None:
        target, message = await self._interaction(press, press["container"].get("thread_ts"))
        chat, action = PressedChat(self._client, self._lookup, target, press.get("message", {})), press["actions"][0]
        if action["action_id"].startswith(GUESS):
            await self._router.on_guess(action["value"], message, self._chat(target))
            return
        if action["action_id"] == AGAIN:
            await self._router.on_again(action["value"], message, chat)
            return
        try:
            objection = await self._router.on_remove(chat.owner, message, chat)
        except Refusal as refusal:
            await chat.tell(str(refusal))
        else:
            await (chat.send(objection) if objection else chat.remove())

    async def on_card(self, shortcut: Json) -> None:
        """Handle "Make a card" in a message's menu."""
        post = shortcut["message"]
        target, message = await self._interaction(shortcut, post.get("thread_ts"))
        line = line_in(post) if post.get("bot_id") == self._identity.bot else None
        message = replace(message, thread=None, replied=partial(asyncio.sleep, 0, line))
        await self._router.on_slash("card", {}, message, self._chat(target))

    def _outlet(self, space: str, channel: str, thread: str | None) -> Outlet | None:
        send = self._chat(ReplyTarget(channel, "", False, thread)).post_unasked
        return Outlet((channel,), DIALECT, send) if space == self._identity.space else None

    async def _interaction(self, body: Json, thread: str | None) -> tuple[ReplyTarget, Message]:
        channel = body["channel"]["id"]
        direct = await self._lookup.is_direct(channel, body["channel"].get("name", ""))
        target = ReplyTarget(channel, body["user"]["id"], direct, thread, body.get("response_url"))
        return target, await self._named(self._message(target, "", addressed=True), {})

    async def _on_message(self, event: Json) -> None:
        if not self._message_filter.is_from_a_person(event) or "edited" in event:
            return
        channel, kind = event["channel"], event.get("channel_type")  # an app_mention has no kind
        # A retry, and the app_mention that accompanies a message, have the same timestamp.
        if not await self._router.mark_seen(f"{self._identity.space}:{channel}:{event['ts']}"):
            return
        direct = kind in ("im", "mpim") if kind else await self._lookup.is_direct(channel)
        target = ReplyTarget(channel, event["user"], direct, event.get("thread_ts"))
        raw, mentioned = self._message_filter.without_bray(event)
        text, mentions = as_typed(raw)
        addressed = self._message_filter.is_addressed(event)
        message = replace(self._message(target, text, addressed=addressed), called=mentioned and not addressed)
        request = await self._router.find_request(message)
        if target.thread:
            message = replace(message, replied=partial(self._threads.first, channel, target.thread))
            if not mentioned:
                message, request = await self._in_thread(event, message, request, mentions)
        if request:
            files = [await attachment(self._client, file) for file in event.get("files", ())]
            name = display_name(event.get("user_profile", {}))
            message = replace(
                message, user_name=name, attachments=tuple(files), outsiders=event["is_ext_shared_channel"]
            )
            await self._router.on_message(await self._named(message, mentions), self._chat(target), request)

    async def _in_thread(
        self, event: Json, message: Message, request: Request | None, mentions: dict[str, str]
    ) -> tuple[Message, Request | None]:
        """Return the message and its request, treating a thread reply under one of Bray's lines as addressed to Bray.

        A reply that mentions somebody else is ignored, unless it is a command.
        """
        if request and request.command is not CHATTER:
            return message, request
        if any(mention.startswith("@") for mention in mentions):
            return message, None
        if message.text and (line := await self._threads.line_above(event)):
            message = replace(message, called=True, replied=partial(asyncio.sleep, 0, line))  # it is fetched already
            request = await self._router.find_request(message)
        return message, request

    async def _on_join(self, event: Json) -> None:
        channel = event["channel"]
        if event["user"] != self._identity.user or await self._lookup.is_direct(channel):
            return
        chat = self._chat(ReplyTarget(channel, event.get("inviter") or event["user"], False))
        await self._router.greet(self._identity.space, DIALECT, chat.send)
        await self.follower.on_change(event)

    async def _on_removal(self, event: Json) -> None:
        if event["type"] == "app_uninstalled" or self._identity.user in event.get("tokens", {}).get("bot", ()):
            self._client.reject(BOT_TOKEN.refusal(f"was withdrawn by Slack ({event['type']})", Removed))

    def _message(self, target: ReplyTarget, text: str, *, addressed: bool) -> Message:
        space = "slack:direct" if target.direct else self._identity.space
        where = Message(space, target.channel, target.user, "", thread=target.thread, direct=target.direct)
        return replace(where, text=text, addressed=addressed)

    async def _named(self, message: Message, mentions: dict[str, str]) -> Message:
        name = message.user_name or await self._lookup.name(f"@{message.user}") or "a member"
        names = await self._lookup.names(mentions, message.channel, message.user)
        if not (message.direct or message.outsiders):
            learned = await self._router.listener.learned_channels(message.space)
            outsiders, also_read = await self.audiences.of(message.channel, learned)
            message = replace(message, outsiders=outsiders, also_read=also_read)
        return replace(message, user_name=name, names=names)

    def _chat(self, target: ReplyTarget) -> SlackChat:
        return SlackChat(self._client, self._lookup, target)
