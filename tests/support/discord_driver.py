"""A person on Discord, with Bray connected to the stand-in through the real discord.py."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack, suppress

from discord.utils import utcnow
from pydantic import SecretStr

from bot.learning import gaps
from bot.platforms.discord import DiscordPlatform
from bot.routing.router import Router
from tests.support.discord.interactions import AUTOCOMPLETE, BUTTON, COMMAND
from tests.support.discord.markdown import displayed
from tests.support.discord.standin import StandIn
from tests.support.discord.world import REPLY, THREAD, Channel, bits
from tests.support.driver import PublicDriver, Seen

_ATTACHMENT = 11
_FOLLOWING = "to follow a Discord channel"
_CAUSED_BY_EVENTS = ("discord.py: ", _FOLLOWING, "to keep up with a Discord server")  # tasks' names


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


async def _ended(names, but_for=frozenset()):
    while tasks := [task for task in asyncio.all_tasks() - but_for if task.get_name().startswith(names)]:
        await asyncio.wait(tasks)


def seen(post):
    return Seen(displayed(post.content), post.name, post.files)


class _Watched:
    """The router, with word of each request that it has finished: silence shows nowhere else."""

    def __init__(self, router):
        self._router = router
        self.waiting = []

    async def find_request(self, message):
        request = await self._router.find_request(message)
        if not request and self.waiting:
            self.waiting.pop(0).set()
        return request

    def __getattr__(self, name):
        method = getattr(self._router, name)
        if name not in ("on_message", "on_slash", "on_again", "on_guess"):
            return method

        async def watched(*arguments):
            done = self.waiting.pop(0) if self.waiting else asyncio.Event()
            try:
                await method(*arguments)
            finally:
                done.set()

        return watched


class DiscordDriver(PublicDriver):
    """Give it an open `discord` to arrange that first, or to start Bray in the same server a second time."""

    def __init__(self, router, settings, discord=None):
        self._owns_discord = discord is None
        self.discord = discord or StandIn()
        self.world = self.discord.world
        self.space = f"discord:{self.world.id}"
        self.pings = self.discord.pings
        self._settings = settings.model_copy(update={"discord_token": SecretStr(self.discord.token)})
        self._use(router)

    def _use(self, router):
        self._router = _Watched(router)
        self.platform = DiscordPlatform(self._router, self._settings)

    async def __aenter__(self):
        async with AsyncExitStack() as stack:
            if self._owns_discord:
                await stack.enter_async_context(self.discord)
                await self._router.services.store.platforms.mark_greeted(self.space)  # so that the channel starts empty
            stack.push_async_callback(self._stop)
            await self._start()
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def _start(self):
        self.running = asyncio.create_task(self.platform.run())
        await until(lambda: self.platform.connected or self.running.done())
        if self.running.done():
            self.running.result()

    async def _stop(self):
        self.running.cancel()
        with suppress(asyncio.CancelledError, Exception):
            await self.running

    @property
    def posts(self):
        return [seen(post) for post in self.world.posts if not post.only_reader]

    @property
    def privately(self):
        shown = defaultdict(list)
        for post in self.world.posts:
            if post.only_reader:
                shown[post.only_reader.name].append(seen(post))
        return shown

    @property
    def last_post(self):
        return next(post for post in reversed(self.world.posts) if not post.only_reader)

    def mention(self, name):
        if name.startswith("#"):
            return f"<#{self.world.channels[name[1:]].id}>"
        user = self.world.bray if name.lower() == "@bray" else self.world.users[name[1:]]
        return f"<@{user.id}>"

    async def say(self, text, *, files=None, **who):
        return await self._answer(self.discord.message(*self._who(**who), text, files), self._who(**who)[1])

    async def slash(self, name, values=None, *, age=0, **who):
        """A value that is a (name, bytes) pair is an upload."""
        data = await self._command(name, values or {})
        user, channel = self._who(**who)
        return await self._answer(self.discord.interact(COMMAND, user, channel, data, age=age), channel)

    async def complete(self, name, option, typed, **who):
        data = await self._command(name, {option: typed})
        data["options"][0]["focused"] = True
        interaction = await self.discord.interact(AUTOCOMPLETE, *self._who(**who), data)
        await until(lambda: interaction.response)
        return interaction.choices

    async def press(self, post, user="ann", label="Again"):
        data = {"custom_id": post.buttons[label], "component_type": 2}
        press = self.discord.interact(BUTTON, self.world.users[user], post.channel, data, post)
        return await self._answer(press, post.channel)

    async def press_choice(self, label, *, user):
        await self.press(next(post for post in reversed(self.world.posts) if label in post.buttons), user, label)

    async def make_card(self):
        post = self.last_post
        resolved = {"messages": {post.id: self.world.post_json(post)}}
        data = {"name": "Make a card", "type": 3, "target_id": post.id, "resolved": resolved}
        await until(lambda: data["name"] in self.discord.commands)
        return await self._answer(self.discord.interact(COMMAND, *self._who(), data), post.channel)

    @property
    def timers(self):
        return self.platform._client.timers

    async def press_remove(self, *, user, admin=False, age=0):
        post, person = self.last_post, self._who(admin, user)[0]
        data = {"custom_id": post.buttons["Remove"], "component_type": 2}
        await self.dealt_with(self.discord.interact(BUTTON, person, post.channel, data, post, age))

    async def reply(self, text, *, user="ann", to=None):
        """`to` is the JSON of a message, if not Bray's last post."""
        earlier = to or self.world.post_json(self.last_post)
        channel = self.world.channel(earlier["channel_id"])
        reference = {"message_id": earlier["id"], "channel_id": channel.id}
        fields = {"type": REPLY, "message_reference": reference, "referenced_message": earlier}
        return await self._answer(self.discord.message(self.world.users[user], channel, text, **fields), channel)

    def remember(self, text, **where):
        return self.discord.write(*self._writer(**where), text)["id"]

    async def write(self, text, **where):
        return await self.dealt_with(self.discord.message(*self._writer(**where), text))

    async def edit(self, id, text):
        await self.dealt_with(self.discord.update(id, content=text, edited_timestamp=utcnow().isoformat()))

    async def delete(self, *ids):
        await self.dealt_with(self.discord.delete(*ids))

    def edit_unheard(self, id, text):
        self.discord.channel_of(id).messages[id] |= {"content": text, "edited_timestamp": utcnow().isoformat()}

    def delete_unheard(self, id):
        """A thread goes with its last message."""
        channel = self.discord.channel_of(id)
        del channel.messages[id]
        if channel.parent and not channel.messages:
            del self.world.channels[channel.name]

    async def set_private(self, channel, private=True):
        found, roles = self.world.channels[channel], self.world.roles
        found.allowed[roles["Bray"].id] = found.allowed[roles["admins"].id] = bits("view_channel")
        await self.dealt_with(self.discord.deny(roles["@everyone"], found, *["view_channel"] * private))

    async def restart(self, meanwhile=lambda: None):
        await self._stop()
        meanwhile()
        self._use(Router(self._router.services))
        await self._start()
        await self.idle()

    async def caught_up(self):
        await self.idle()
        await _ended(gaps.TASK)

    async def outage(self):
        await self.dealt_with(self.discord.set_available(False))
        await self.dealt_with(self.discord.set_available(True))

    async def kick(self):
        await self.dealt_with(self.discord.kick())

    async def dealt_with(self, action):
        """Do something that Bray hears of, and wait for all that comes of it."""
        earlier = asyncio.all_tasks()
        result = await action
        await self.idle(earlier)
        return result

    async def idle(self, but_for=frozenset()):
        """Wait until Bray has read every event so far, and ended the tasks that they began."""
        session = self.discord.gateway.session
        await until(lambda: self.platform._client._get_websocket(int(self.world.id)).sequence == len(session.events))
        await _ended(_CAUSED_BY_EVENTS, but_for)

    def _writer(self, user="ann", channel="general", thread=None, bot=False):
        """A thread has the id of the message that it is under."""
        if thread and not self.world.channel(thread):
            self.world.channels[thread] = Channel(thread, THREAD, self.discord.channel_of(thread), id=thread)
        return self.world.users["robot" if bot else user], self.world.channel(thread) or self.world.channels[channel]

    def _who(self, admin=True, user="ann", channel="general", direct=False):
        person = self.world.users[user]
        person.roles = person.roles | {"admins"} if admin else person.roles - {"admins"}
        return person, self.world.direct[user] if direct else self.world.channels[channel]

    async def _command(self, name, values):
        await until(lambda: self.discord.commands)
        types = {option["name"]: option["type"] for option in self.discord.commands[name].get("options", [])}
        options, resolved = [], {"attachments": {}, "users": {}}
        for option, value in values.items():
            if types[option] == _ATTACHMENT:
                file = self.discord.upload(*value)
                resolved["attachments"][value := file["id"]] = file
            resolved["users"] |= {user.id: user.json() for user in self.discord.mentioned(str(value))}
            options.append({"name": option, "type": types[option], "value": value})
        return {"name": name, "type": 1, "options": options, "resolved": resolved}

    async def _answer(self, action, channel):
        """The last message that appears in `channel` while Bray deals with `action`."""
        done = asyncio.Event()
        self._router.waiting.append(done)
        before = self.world.posts[-1].id if self.world.posts else "0"
        await action
        await done.wait()
        await _ended(_FOLLOWING)
        for post in reversed(self.world.posts):
            if int(post.id) <= int(before):
                break
            if post.channel is channel:
                return seen(post)
        return None
