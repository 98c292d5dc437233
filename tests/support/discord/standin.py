"""Discord on loopback, with one server. While it is open, every discord.py client in the process uses it."""

import re
import time
from contextlib import ExitStack
from unittest.mock import patch

import yarl
from aiohttp import web
from discord.asset import Asset
from discord.gateway import DiscordWebSocket
from discord.http import Route

from tests.support.discord import markdown, rules
from tests.support.discord.gateway import MESSAGE_CONTENT, Gateway
from tests.support.discord.history import History
from tests.support.discord.interactions import Interaction, Interactions
from tests.support.discord.rest import Rest
from tests.support.discord.wire import Wire
from tests.support.discord.world import World, bits, snowflake


class StandIn:
    def __init__(self):
        self.world = World()
        self.token = f"secret-{snowflake()}"
        self.message_content = True  # the switch in the developer portal
        self.portal = {}  # other fields of the application
        self.joined = True
        self.available = True  # or the server is in an outage
        self.others = []  # the JSON of more servers, where nothing happens
        self.commands = {}
        self.pings = []
        self.uploads = {}
        self.wire = Wire(self)
        self.gateway = Gateway(self)
        self.interactions = Interactions(self)

    async def __aenter__(self):
        assert "127.0.0.1" not in Route.BASE, "discord.py can be pointed at only one stand-in at a time"
        app = web.Application(client_max_size=25 << 20)
        for (method, path), handler in (Rest(self).routes | History(self).routes | self.interactions.routes).items():
            app.router.add_route(method, f"/api/v10{path}", self.wire.endpoint(f"{method} {path}", handler))
        app.router.add_get("/gateway", self.gateway.serve)
        app.router.add_get("/attachments/{id}", self._download)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.gateway_url = f"{self.url.replace('http', 'ws')}/gateway"
        self._patches = ExitStack()
        self._patches.enter_context(patch.object(Route, "BASE", f"{self.url}/api/v10"))
        self._patches.enter_context(patch.object(Asset, "BASE", self.url))
        self._patches.enter_context(patch.object(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(self.gateway_url)))
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()
        self._patches.close()

    def publish(self, post, body):
        """Create or edit a message of Bray's, by whatever route."""
        content = body.get("content", post.content) or ""
        files = body.files if "attachments" in body else post.files | body.files
        buttons = post.buttons
        if "components" in body:
            buttons = {item["label"]: item["custom_id"] for row in body["components"] for item in row["components"]}
        rules.check_message(content, files, buttons)
        if post not in self.world.posts:
            post.flags |= body.get("flags", 0)
            self.world.posts.append(post)
        elif post.content:
            post.earlier.append(post.content)
        post.content, post.files, post.buttons = content, files, buttons
        self.pings += markdown.pinged(content, body.get("allowed_mentions"))
        return self.world.post_json(post)

    def write(self, user, channel, text, files=None, **fields):
        """Put a message in a channel's history, with no event."""
        data = {
            "id": snowflake(),
            "type": 0,
            "channel_id": channel.id,
            "author": user.json(),
            "content": text,
            "attachments": [self.upload(*file) for file in (files or {}).items()],
            "mentions": [person.json() for person in self.mentioned(text)],
        } | fields
        channel.messages[data["id"]] = data
        return data

    async def message(self, user, channel, text, files=None, **fields):
        """Somebody posts."""
        data = self.write(user, channel, text, files, **fields)
        await self._tell("MESSAGE_CREATE", channel, data)
        return data["id"]

    async def update(self, id, **fields):
        channel = self.channel_of(id)
        channel.messages[id] |= fields
        await self._tell("MESSAGE_UPDATE", channel, channel.messages[id])

    async def delete(self, *ids):
        channel = self.channel_of(ids[0])
        for id in ids:
            del channel.messages[id]
        name, which = ("MESSAGE_DELETE_BULK", {"ids": ids}) if ids[1:] else ("MESSAGE_DELETE", {"id": ids[0]})
        await self.gateway.dispatch(name, which | {"channel_id": channel.id, "guild_id": self.world.id})

    def channel_of(self, message_id):
        return next(channel for channel in self.world.channels.values() if message_id in channel.messages)

    def as_bray_sees(self, data):
        world = self.world
        exempt = world.channel(data["channel_id"]).recipient or world.bray.json() in data["mentions"]
        readable = exempt or self.gateway.session.intents & MESSAGE_CONTENT
        return data if readable else data | {"content": "", "attachments": []}

    async def _tell(self, event, channel, data):
        world, data = self.world, self.as_bray_sees(data)
        if not channel.recipient:
            if not world.visible(channel):
                return
            members = {user.id: world.member_json(user) for user in (world.bray, *world.users.values())}
            mentions = [person | {"member": members[person["id"]]} for person in data["mentions"]]
            data = data | {"guild_id": world.id, "member": members[data["author"]["id"]], "mentions": mentions}
        await self.gateway.dispatch(event, data)

    async def interact(self, kind, user, channel, data, pressed=None, age=0):
        """Somebody uses a slash command or a button, and word of it takes `age` seconds to arrive."""
        world = self.world
        interaction = Interaction(kind, channel, user, pressed, began=time.monotonic() - age)
        self.interactions.by_token[interaction.token] = interaction
        event = {
            "id": interaction.id,
            "application_id": world.bray.id,
            "type": kind,
            "token": interaction.token,
            "version": 1,
            "attachment_size_limit": 10 << 20,
            "channel": world.channel_json(channel),
            "data": data,
        }
        if channel.recipient:
            event["user"] = user.json()
        else:
            own = {"user": user.json(), "permissions": str(world.permissions(user, channel))}
            event |= {"guild_id": world.id, "member": world.member_json(user) | own}
        if pressed:
            event["message"] = world.post_json(pressed)
        await self.gateway.dispatch("INTERACTION_CREATE", event)
        return interaction

    def mentioned(self, text):
        ids = re.findall(r"<@!?(\d+)>", text)
        return [user for user in (self.world.bray, *self.world.users.values()) if user.id in ids]

    def upload(self, name, data):
        """Data of None makes a file whose address has expired."""
        number = snowflake()
        self.uploads[number] = data
        url = f"{self.url}/attachments/{number}?ex=ffffffff"
        filename = re.sub(r"[^A-Za-z0-9_.-]", "", name.replace(" ", "_"))
        title = {} if filename == name else {"title": name.rpartition(".")[0] or name}
        return {
            "id": number,
            "filename": filename,
            "size": len(data or b""),
            "url": url,
            "proxy_url": url,
            **title,
        }

    async def deny(self, who, channel, *permissions):
        """Replace what a user or a role is denied in `channel`."""
        channel.denied[who.id] = bits(*permissions)
        await self.channel_changed(channel)

    async def channel_changed(self, channel):
        event = "THREAD_UPDATE" if channel.parent else "CHANNEL_UPDATE"
        await self.gateway.dispatch(event, self.world.gateway_json(channel))

    async def role_changed(self, role):
        event = {"guild_id": self.world.id, "role": self.world.role_json(role)}
        await self.gateway.dispatch("GUILD_ROLE_UPDATE", event)

    async def delete_channel(self, channel):
        """Its messages and threads go with it, and have no events of their own."""
        data = self.world.gateway_json(channel)
        self.world.channels = {name: c for name, c in self.world.channels.items() if channel not in (c, c.parent)}
        await self.gateway.dispatch("THREAD_DELETE" if channel.parent else "CHANNEL_DELETE", data)

    async def join(self):
        self.joined = True
        await self.gateway.dispatch("GUILD_CREATE", self.world.guild_json())

    async def kick(self):
        self.joined = False
        await self.gateway.dispatch("GUILD_DELETE", {"id": self.world.id})

    async def set_available(self, available):
        self.available = available
        data = self.world.guild_json() if available else {"id": self.world.id}
        await self.gateway.dispatch(
            f"GUILD_{'CREATE' if available else 'DELETE'}", data | {"unavailable": not available}
        )

    async def webhooks_changed(self, channel):
        await self.gateway.dispatch("WEBHOOKS_UPDATE", {"guild_id": self.world.id, "channel_id": channel.id})

    async def _download(self, request):
        data = self.uploads[request.match_info["id"]]
        if data is None or "Authorization" in request.headers:
            return web.Response(status=404, text="This content is no longer available.")
        return web.Response(body=data)
