"""One day of one channel in Slack's export."""

import re
from collections.abc import Iterator, Mapping

import msgspec

from core.lines import Line
from core.readers.formats.chats.messages import BOTS, NOTICES, messages_in, seconds, spoken
from core.readers.formats.json_text import keys_in
from core.readers.reading import Reading

NAME = "slack"
LABEL = "Slack export"

_SPEECH = frozenset({None, "thread_broadcast", "me_message", "file_share"})
_MENTION = re.compile(r"<@(\w+)(?:\|[^<>]*)?>")


class _Profile(msgspec.Struct):
    display_name: str | None = None
    real_name: str | None = None
    name: str | None = None


class User(msgspec.Struct):
    id: str
    name: str | None = None
    is_bot: bool = False
    profile: _Profile | None = None

    @property
    def shown(self) -> str | None:
        profile = self.profile or _Profile()
        return profile.display_name or profile.real_name or profile.name or self.name


class _Message(msgspec.Struct):
    ts: str | float
    text: str | None = None
    user: str | None = None
    subtype: str | None = None
    bot_id: str | None = None
    user_profile: _Profile | None = None


def recognises(text: str) -> bool:
    keys = keys_in(text)
    return "client_msg_id" in keys or ({"ts", "text"} <= keys and not keys.isdisjoint({"user", "bot_id", "subtype"}))


def read(text: str, reading: Reading, users: dict[str, User] | None = None) -> Iterator[Line]:
    """Read one day's messages. Users that only a message names, such as external guests, are added to `users`."""
    return spoken(_lines(text, {} if users is None else users, reading), reading)


def _lines(text: str, users: dict[str, User], reading: Reading) -> Iterator[Line]:
    messages = list(messages_in(text, _Message, reading))
    for message in messages:
        if message.user and message.user_profile and message.user not in users:
            users[message.user] = User(message.user, profile=message.user_profile)
    for message in messages:
        user = users.get(message.user or "") or User(message.user or "")
        if message.bot_id or message.subtype == "bot_message" or user.is_bot or user.id == "USLACKBOT":
            reading.skipped[BOTS] += 1
        elif message.subtype not in _SPEECH or not user.id:
            reading.skipped[NOTICES] += 1
        else:
            said = _readable(message.text or "", users)
            yield Line(said, user.shown or user.id, f"slack:{user.id}", str(message.ts), seconds(message.ts))


def _readable(text: str, users: Mapping[str, User]) -> str:
    def name(mention: re.Match[str]) -> str:
        user = users.get(mention[1])
        return f"@{user.shown}" if user and user.shown else mention[0]

    return _MENTION.sub(name, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
