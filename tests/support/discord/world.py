"""The people, channels and messages of one Discord server, and the JSON that describes them."""

import itertools
import time
from dataclasses import dataclass, field

from discord import Permissions

from tests.support.discord.rules import Rejection

TEXT, DIRECT, VOICE, THREAD, PRIVATE_THREAD, FORUM = 0, 1, 2, 11, 12, 15
REPLY = 19
EPHEMERAL = 64
_REQUIRE_TAG, _OBFUSCATED = 1 << 4, 1 << 17
_JOINED = "2024-01-01T00:00:00+00:00"
_serial = itertools.count()


def snowflake():
    return str((int(time.time() * 1000) - 1420070400000) << 22 | next(_serial) % (1 << 22))


def bits(*names):
    return Permissions(**dict.fromkeys(names, True)).value


@dataclass(eq=False)
class User:
    name: str
    bot: bool = False
    roles: set[str] = field(default_factory=set)  # by name
    takes_direct_messages: bool = True
    id: str = field(default_factory=snowflake)

    def json(self):
        return {"id": self.id, "username": self.name, "discriminator": "0", "avatar": None, "bot": self.bot}


@dataclass(eq=False)
class Role:
    name: str
    permissions: int = 0
    id: str = field(default_factory=snowflake)


@dataclass(eq=False)
class Channel:
    name: str
    type: int = TEXT
    parent: "Channel | None" = None
    recipient: User | None = None
    denied: dict[str, int] = field(default_factory=dict)  # by the id of a user or a role
    allowed: dict[str, int] = field(default_factory=dict)
    nsfw: bool = False
    locked: bool = False
    archived: str | None = None  # when
    tags: list[str] = field(default_factory=list)  # of a forum, whose posts must then have one
    messages: dict[str, dict] = field(default_factory=dict)  # people's and other bots', by id
    id: str = field(default_factory=snowflake)


@dataclass(eq=False)
class Webhook:
    channel: Channel
    creator: User
    name: str = "Captain Hook"
    id: str = field(default_factory=snowflake)
    token: str = field(default_factory=lambda: f"secret-{snowflake()}")
    avatar: str | None = None  # a data URI

    def json(self):
        common = {"id": self.id, "type": 1, "name": self.name, "token": self.token}
        return common | {"channel_id": self.channel.id, "user": self.creator.json()}


@dataclass(eq=False)
class Posted:
    """A message of Bray's."""

    channel: Channel
    content: str = ""
    name: str | None = None  # if a webhook posted it
    avatar: str | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    buttons: dict[str, str] = field(default_factory=dict)  # ids, by label
    asker: User | None = None  # if it answers an interaction
    flags: int = 0
    webhook_id: str | None = None
    earlier: list[str] = field(default_factory=list)  # its content before each edit
    id: str = field(default_factory=snowflake)

    @property
    def private(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def only_reader(self):
        return self.asker if self.private else self.channel.recipient


class World:
    def __init__(self):
        self.id = snowflake()
        self.bray = User("Bray", bot=True, roles={"Bray"})
        self.users = {"ann": User("ann"), "bob": User("bob"), "robot": User("robot", bot=True)}
        own = bits("view_channel", "send_messages", "send_messages_in_threads", "attach_files", "manage_webhooks")
        roles = [
            Role("@everyone", bits("view_channel", "send_messages", "read_message_history", "connect"), self.id),
            Role("Bray", own),
            Role("admins", bits("manage_guild")),
            Role("trainers"),
            Role("moderators", bits("manage_messages")),
        ]
        self.roles = {role.name: role for role in roles}
        general, forum = Channel("general"), Channel("forum", FORUM)
        channels = [
            general,
            Channel("mods"),
            forum,
            Channel("voice", VOICE),
            Channel("thread", THREAD, general),
            Channel("post", THREAD, forum),
            Channel("huddle", PRIVATE_THREAD, general),
        ]
        self.channels = {channel.name: channel for channel in channels}
        self.direct = {name: Channel(name, DIRECT, recipient=user) for name, user in self.users.items()}
        self.webhooks = []
        self.posts = []

    def channel(self, channel_id):
        return next((c for c in (*self.channels.values(), *self.direct.values()) if c.id == channel_id), None)

    def permissions(self, user, channel=None):
        granted = 0
        for name in ("@everyone", *user.roles):
            granted |= self.roles[name].permissions
        if channel:
            host = channel.parent or channel
            for ids in ([self.id], [self.roles[name].id for name in user.roles], [user.id]):
                for id in ids:
                    granted &= ~host.denied.get(id, 0)
                for id in ids:
                    granted |= host.allowed.get(id, 0)
        return granted

    def open(self, channel_id, *permissions):
        """The channel, for a request of Bray's that needs these."""
        channel = self.channel(channel_id)
        if channel is None:
            raise Rejection(404, 10003, "Unknown Channel")
        if not channel.recipient:
            if not self.visible(channel):
                raise Rejection(403, 50001, "Missing Access")
            if bits(*permissions) & ~self.permissions(self.bray, channel):
                raise Rejection(403, 50013, "Missing Permissions")
        return channel

    def visible(self, channel):
        return bool(self.permissions(self.bray, channel) & bits("view_channel"))

    def active_threads(self):
        return [c for c in self.channels.values() if c.parent and not c.archived and self.visible(c)]

    def guild_json(self):
        channels = self.channels.values()
        return {
            "id": self.id,
            "name": "Bremen",
            "owner_id": "1",
            "member_count": 4,
            "system_channel_id": self.channels["general"].id,
            "roles": [self.role_json(role) for role in self.roles.values()],
            "members": [self.member_json(self.bray) | {"user": self.bray.json()}],
            "channels": [self.gateway_json(channel) for channel in channels if not channel.parent],
            "threads": [self.channel_json(channel) for channel in self.active_threads()],
        }

    def role_json(self, role):
        tags = {"tags": {"bot_id": self.bray.id}} if role.name == "Bray" else {}
        return {"id": role.id, "name": role.name, "permissions": str(role.permissions), **tags}

    def member_json(self, user):
        return {"roles": [self.roles[name].id for name in user.roles], "joined_at": _JOINED, "flags": 0}

    def channel_json(self, channel):
        common = {"id": channel.id, "type": channel.type}
        if channel.recipient:
            return common | {"recipients": [channel.recipient.json()]}
        common |= {"guild_id": self.id, "name": channel.name}
        if channel.parent:
            state = {
                "archived": bool(channel.archived),
                "auto_archive_duration": 60,
                "archive_timestamp": channel.archived or _JOINED,
            }
            counts = {"message_count": 0, "member_count": 1}
            return common | counts | {"parent_id": channel.parent.id, "owner_id": "1", "thread_metadata": state}
        roles = {role.id for role in self.roles.values()}
        overwrites = [
            {
                "id": who,
                "type": int(who not in roles),
                "allow": str(channel.allowed.get(who, 0)),
                "deny": str(channel.denied.get(who, 0)),
            }
            for who in channel.denied | channel.allowed
        ]
        return common | {
            "position": list(self.channels).index(channel.name),
            "permission_overwrites": overwrites,
            "nsfw": channel.nsfw,
            "bitrate": 64000,
            "user_limit": 0,
            "flags": _REQUIRE_TAG if channel.tags else 0,
            "available_tags": [{"id": tag, "name": tag, "emoji_id": None, "emoji_name": None} for tag in channel.tags],
        }

    def gateway_json(self, channel):
        """The gateway obfuscates a channel that Bray cannot view."""
        hidden = {
            "name": "___hidden___",
            "flags": _OBFUSCATED,
            "permission_overwrites": [{"id": self.id, "type": 0, "allow": "0", "deny": str(bits("view_channel"))}],
        }
        return self.channel_json(channel) | ({} if self.visible(channel) else hidden)

    def post_json(self, post):
        author = self.bray.json() | ({"id": post.webhook_id, "username": post.name} if post.name else {})
        webhook = {"webhook_id": post.webhook_id, "application_id": self.bray.id} if post.webhook_id else {}
        common = {"id": post.id, "type": 0, "channel_id": post.channel.id, "flags": post.flags}
        buttons = [{"type": 2, "style": 2, "label": label, "custom_id": id} for label, id in post.buttons.items()]
        rows = [{"type": 1, "components": buttons}] if buttons else []
        return common | webhook | {"content": post.content, "author": author, "components": rows}
