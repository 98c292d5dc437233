"""Discord's REST routes for the application, its channels and their webhooks."""

from tests.support.discord import rules
from tests.support.discord.rules import Rejection
from tests.support.discord.world import FORUM, THREAD, Channel, Posted, Webhook, snowflake

_MESSAGE_CONTENT_LIMITED = 1 << 19


class Rest:
    """Each handler takes the body, then the path's fields, and returns JSON, or None for a 204."""

    def __init__(self, discord):
        self._discord, self._world = discord, discord.world
        self.routes = {
            ("GET", "/users/@me"): self._me,
            ("GET", "/users/@me/guilds"): self._guilds,
            ("POST", "/users/@me/channels"): self._open_direct,
            ("GET", "/oauth2/applications/@me"): self._application,
            ("GET", "/gateway/bot"): self._gateway,
            ("GET", "/applications/{application}/commands"): self._commands,
            ("PUT", "/applications/{application}/commands"): self._overwrite_commands,
            ("GET", "/channels/{channel}"): self._get_channel,
            ("POST", "/channels/{channel}/typing"): self._typing,
            ("POST", "/channels/{channel}/messages"): self._create_message,
            ("PATCH", "/channels/{channel}/messages/{message}"): self._edit_message,
            ("DELETE", "/channels/{channel}/messages/{message}"): self._delete_message,
            ("GET", "/channels/{channel}/webhooks"): self._webhooks,
            ("POST", "/channels/{channel}/webhooks"): self._create_webhook,
            ("PATCH", "/webhooks/{webhook}"): self._edit_webhook,
            ("POST", "/webhooks/{webhook}/{token}"): self._execute_webhook,
            ("DELETE", r"/webhooks/{webhook}/{token}/messages/{message:\d+}"): self._delete_through_webhook,
            ("POST", "/channels/{channel}/threads"): self._create_forum_post,
        }

    async def _me(self, body):
        return self._world.bray.json()

    async def _guilds(self, body):
        guild = {
            "id": self._world.id,
            "name": "Bremen",
            "permissions": str(self._world.permissions(self._world.bray)),
        }
        return [guild] if self._discord.joined else []

    async def _open_direct(self, body):
        channel = next(c for c in self._world.direct.values() if c.recipient.id == str(body["recipient_id"]))
        return self._world.channel_json(channel)

    async def _application(self, body):
        return {
            "id": self._world.bray.id,
            "name": "Bray",
            "description": "",
            "icon": None,
            "bot_public": False,
            "bot_require_code_grant": False,
            "owner": self._world.users["ann"].json(),
            "verify_key": "",
            "flags": _MESSAGE_CONTENT_LIMITED if self._discord.message_content else 0,
        } | self._discord.portal

    async def _gateway(self, body):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return {
            "url": self._discord.gateway_url,
            "shards": self._discord.gateway.shards,
            "session_start_limit": limit,
        }

    async def _commands(self, body, application):
        return list(self._discord.commands.values())

    async def _overwrite_commands(self, body, application):
        rules.check_commands(body)
        extras = {
            "application_id": application,
            "description": "",
            "nsfw": False,
            "integration_types": [0, 1],
        }  # User Install is on
        self._discord.commands = {
            command["name"]: extras | _without_defaults(command) | {"id": snowflake(), "version": snowflake()}
            for command in body
        }
        return list(self._discord.commands.values())

    async def _get_channel(self, body, channel):
        return self._world.channel_json(self._world.open(channel))

    async def _typing(self, body, channel):
        self._writable(channel)

    async def _create_message(self, body, channel):
        channel = self._writable(channel, body.files)
        if channel.type == FORUM:
            raise Rejection(400, 50008, "Cannot send messages in a non-text channel")
        if channel.recipient and not channel.recipient.takes_direct_messages:
            raise Rejection(403, 50007, "Cannot send messages to this user")
        return self._discord.publish(Posted(channel), body)

    async def _edit_message(self, body, channel, message):
        return self._discord.publish(self._own_message(self._writable(channel, body.files), message), body)

    async def _delete_message(self, body, channel, message):
        self._world.posts.remove(self._own_message(self._world.open(channel), message))

    async def _webhooks(self, body, channel):
        host = self._host(channel)
        return [self._webhook_json(webhook) for webhook in self._world.webhooks if webhook.channel is host]

    async def _create_webhook(self, body, channel):
        host = self._host(channel)
        rules.check_webhook_name(body["name"])
        if sum(webhook.channel is host for webhook in self._world.webhooks) >= 15:
            raise Rejection(400, 30007, "Maximum number of webhooks reached (15)")
        webhook = Webhook(host, self._world.bray, body["name"], avatar=body.get("avatar"))
        self._world.webhooks.append(webhook)
        await self._discord.webhooks_changed(host)
        return self._webhook_json(webhook)

    async def _edit_webhook(self, body, webhook):
        found = next(one for one in self._world.webhooks if one.id == webhook)
        rules.check_webhook_name(body["name"])
        found.name, found.avatar = body["name"], body["avatar"]
        await self._discord.webhooks_changed(self._host(found.channel.id))
        return self._webhook_json(found)

    async def _execute_webhook(self, body, webhook, token):
        if webhook == self._world.bray.id:
            return self._discord.interactions.follow_up(body, token)
        found = next((w for w in self._world.webhooks if (w.id, w.token) == (webhook, token)), None)
        if found is None:
            raise Rejection(404, 10015, "Unknown Webhook")
        channel = self._world.channel(body.query.get("thread_id", found.channel.id))
        if channel.type == FORUM:
            raise Rejection(400, 220001, "Webhooks posted to forum channels must have a thread_name or thread_id")
        if found.channel not in (channel, channel.parent):
            raise Rejection(400, 10003, "Unknown Channel")
        _check_unlocked(channel)
        name = body.get("username", found.name)
        rules.check_webhook_name(name)
        if found.creator is not self._world.bray:
            body.pop("components", None)
        sent = self._discord.publish(
            Posted(channel, "", name, body.get("avatar_url") or found.avatar, webhook_id=found.id), body
        )
        return sent if body.query.get("wait") in ("1", "true") else None

    async def _delete_through_webhook(self, body, webhook, token, message):
        post = next((p for p in self._world.posts if (p.id, p.webhook_id) == (message, webhook)), None)
        if post is None or (post.channel.parent and body.query.get("thread_id") != post.channel.id):
            raise Rejection(404, 10008, "Unknown Message")
        self._world.posts.remove(post)

    async def _create_forum_post(self, body, channel):
        forum = self._writable(channel)
        rules.require(forum.type == FORUM and 1 <= len(body["name"]) <= 100, "name")
        if forum.tags and not body.get("applied_tags"):
            raise Rejection(400, 40067, "A tag is required to create a forum post in this channel")
        thread = self._world.channels[body["name"]] = Channel(body["name"], THREAD, forum)
        message = self._discord.publish(Posted(thread, id=thread.id), body.inner("message"))
        return self._world.channel_json(thread) | {"message": message}

    def _webhook_json(self, webhook):
        return webhook.json() | {"guild_id": self._world.id}

    def _writable(self, channel_id, files=()):
        send = "send_messages_in_threads" if self._world.open(channel_id).parent else "send_messages"
        channel = self._world.open(channel_id, send, *(["attach_files"] if files else []))
        _check_unlocked(channel)
        return channel

    def _host(self, channel_id):
        channel = self._world.open(channel_id, "manage_webhooks")
        if channel.parent or channel.recipient:
            raise Rejection(404, 10003, "Unknown Channel")
        return channel

    def _own_message(self, channel, message_id):
        post = next((p for p in self._world.posts if p.id == message_id and p.channel is channel), None)
        if post is None or post.private:
            raise Rejection(404, 10008, "Unknown Message")
        if post.name:
            raise Rejection(403, 50005, "Cannot edit a message authored by another user")
        return post


def _check_unlocked(channel):
    if channel.locked:
        raise Rejection(403, 160005, "Thread is locked")


def _without_defaults(command):
    options = [{key: value for key, value in o.items() if value is not False} for o in command.get("options", [])]
    rest = {key: value for key, value in command.items() if key != "options"}
    return rest | ({"options": options} if options else {})
