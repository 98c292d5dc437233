"""A person in a Slack workspace, talking to the real adapter through the stand-in."""

import asyncio
import os
from contextlib import AsyncExitStack, contextmanager
from unittest import mock

from pydantic import SecretStr

from bot.learning import gaps
from bot.platforms.slack import SlackPlatform
from bot.routing.router import Router
from tests.support import slack_payloads
from tests.support.driver import PublicDriver, Seen
from tests.support.slack_channels import CHANNELS
from tests.support.slack_rendering import buttons
from tests.support.slack_server import SlackServer
from tests.support.slack_workspace import BRAY, USERS

_NO_PROXIES = dict.fromkeys(("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"), "")


@contextmanager
def pointed_at(server, settings, **changes):
    """Settings with the stand-in's tokens. Clients made inside this block talk to the stand-in."""
    tokens = {"slack_bot_token": server.bot_token, "slack_app_token": server.app_token, **changes}
    with mock.patch.dict(os.environ, {"SLACK_API_URL": server.api_url, **_NO_PROXIES}):
        yield settings.model_copy(update={name: SecretStr(token) for name, token in tokens.items()})


class SlackDriver(PublicDriver):
    """Beyond PublicDriver's, an action takes Slack's own ids and markup, and returns the messages that Bray wrote."""

    def __init__(self, router, settings):
        self._router = router
        self._settings = settings
        self._stack = AsyncExitStack()
        self.server = SlackServer()
        self.workspace = self.server.workspace
        self.space = f"slack:{self.workspace.team}"
        self.pings = self.workspace.pings

    async def __aenter__(self):
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(self.server)
            stack.push_async_callback(self.stop)
            await self.start()
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()
        assert not self.server.late, "Bray did not acknowledge everything in time"

    @property
    def posts(self):
        return _seen(one for one in self.workspace.sent if not one.reader)

    @property
    def privately(self):
        return {name: _seen(one for one in self.workspace.sent if one.reader == id_) for name, id_ in USERS.items()}

    def mention(self, name):
        name = name.lstrip("@#")
        return f"<#{CHANNELS[name]}|>" if name in CHANNELS else f"<@{USERS.get(name, BRAY)}>"

    async def say(self, text, *, files=None, admin=True, user="ann", channel="general", direct=False):
        self.workspace.members[USERS[user]]["is_admin"] = admin
        uploads = [self.workspace.add_file(name, data) for name, data in (files or {}).items()]
        where = f"D{user.upper()}" if direct else CHANNELS[channel]
        fields = {"files": uploads} if uploads else {}
        return _last(await self.send(slack_payloads.encoded(text), channel=where, user=USERS[user], **fields))

    def remember(self, text, *, user="ann", channel="general", thread=None, bot=False, **fields):
        fields |= {"thread_ts": thread, "bot_id": bot and "BOTHER"}
        return self.workspace.keep(CHANNELS[channel], USERS[user], slack_payloads.encoded(text), **fields)["ts"]

    async def write(self, text, *, user="ann", channel="general", thread=None, bot=False, **fields):
        fields |= {"thread_ts": thread, "bot_id": bot and "BOTHER"}
        await self.send(slack_payloads.encoded(text), channel=CHANNELS[channel], user=USERS[user], **fields)
        return next(reversed(self.workspace.messages))

    async def edit(self, id, text):
        await self.event(*slack_payloads.edit_events(self.workspace, id, text=slack_payloads.encoded(text)))

    async def delete(self, *ids):
        await self.event(*(event for id in ids for event in slack_payloads.delete_events(self.workspace, id)))

    def edit_unheard(self, id, text):
        slack_payloads.edit_events(self.workspace, id, text=text)

    def delete_unheard(self, id):
        slack_payloads.delete_events(self.workspace, id)

    async def reply(self, text, *, user="ann"):
        post = self._last_post()
        where = {"channel": post.channel, "thread_ts": post.thread or post.ts}
        return _last(await self.send(slack_payloads.encoded(text), user=USERS[user], **where))

    async def press_remove(self, *, user, admin=False):
        self.workspace.members[USERS[user]]["is_admin"] = admin
        await self.press(self._last_post(), "Remove", user=USERS[user])

    async def press_choice(self, label, *, user):
        captions = ((one, button["text"]["text"]) for one in self.workspace.sent for button in buttons(one.body))
        await self.press([one for one, caption in captions if caption == label][-1], label, user=USERS[user])

    async def make_card(self):
        return _last(await self.deliver("interactive", slack_payloads.shortcut(self.server, self._last_post(), "UANN")))

    @property
    def timers(self):
        return self.platform.inbox.timers

    async def set_private(self, channel, private=True):
        self.workspace.kinds[CHANNELS[channel]] = "group" if private else "channel"
        notice = f"channel_convert_to_{'private' if private else 'public'}"
        await self.write("changed who can see this channel", channel=channel, subtype=notice)

    async def restart(self, meanwhile=lambda: None):
        await self.stop()
        meanwhile()
        self._router = Router(self._router.services)
        await self.start()

    async def caught_up(self):
        await self._greeted()
        await _finished({gaps.TASK})

    async def set_member(self, user, channel, member=True):
        """Somebody joins or leaves a channel. Both are given by id."""
        (self.workspace.people[channel].add if member else self.workspace.people[channel].discard)(user)
        kind = f"member_{'joined' if member else 'left'}_channel"
        await self.event(*slack_payloads.if_subscribed({"type": kind, "user": user, "channel": channel}))

    async def change_user(self, user, **fields):
        self.workspace.members[user] |= fields
        changed = self.workspace.users_info({"user": user})["user"]
        await self.event(*slack_payloads.if_subscribed({"type": "user_change", "user": changed}))

    async def outage(self):
        await self.server.drop()
        await self._greeted()

    async def kick(self):
        self.server.revoked[self.server.bot_token] = "account_inactive"
        await self.event({"type": "app_uninstalled"})
        await asyncio.wait([self.running])

    async def send(self, text, *, channel="CGENERAL", user="UANN", **fields):
        return await self.event(*slack_payloads.message_events(self.workspace, channel, user, text, **fields))

    async def event(self, *events):
        return await self.deliver("events_api", *(slack_payloads.callback(self.workspace, e) for e in events))

    async def slash(self, text, *, channel="CGENERAL", user="UANN"):
        command = slack_payloads.slash_command(self.server, channel, user, text)
        return await self.deliver("slash_commands", command)

    async def press(self, message, caption="Again", *, user="UANN"):
        return await self.deliver("interactive", slack_payloads.button_press(self.server, message, user, caption))

    async def deliver(self, kind, *payloads):
        start = len(self.workspace.written)
        for payload in payloads:
            await self.server.deliver(kind, payload)
        # The adapter starts its task before it acknowledges, and names it after the request.
        await _finished({payload.get("event_id") or payload.get("trigger_id") for payload in payloads})
        latest = {id(message): message for message in reversed(self.workspace.written[start:])}
        return list(reversed(latest.values()))

    async def until(self, condition):
        while not condition():
            await asyncio.sleep(0.002)

    async def start(self):
        with pointed_at(self.server, self._settings) as settings:
            self.platform = SlackPlatform(self._router, settings)
            self.running = asyncio.create_task(self.platform.run())
            await self.until(lambda: self.platform.connected or self.running.done())
        if self.running.done():
            self.running.result()
        await self._greeted()

    async def stop(self):
        self.running.cancel()
        await asyncio.gather(self.running, return_exceptions=True)

    async def _greeted(self):
        await self.event({"type": "reaction_added"})  # by its acknowledgement, the "hello" before it has been read
        await _finished({"hello"})

    def _last_post(self):
        return next(one for one in reversed(self.workspace.sent) if not (one.reader or one.files))


async def _finished(names):
    if working := [task for task in asyncio.all_tasks() if task.get_name() in names]:
        await asyncio.wait(working)


def _last(messages):
    return next(reversed(_seen(messages)), None)


def _seen(messages):
    """Slack shows files as a message of their own, which a person reads as part of the one before."""
    seen = []
    for message in messages:
        if message.files and seen:
            seen[-1].files |= message.files
        else:
            seen.append(Seen(message.text.replace("\u200b", ""), message.name, dict(message.files)))
    return seen
