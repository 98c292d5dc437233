"""Discord's REST routes for old messages and threads."""

from tests.support.discord import rules
from tests.support.discord.rules import Rejection
from tests.support.discord.world import FORUM, THREAD, VOICE, bits


class History:
    def __init__(self, discord):
        self._discord, self._world = discord, discord.world
        self.routes = {
            ("GET", "/channels/{channel}/messages"): self._messages,
            ("GET", "/channels/{channel}/messages/{message}"): self._message,
            ("GET", "/channels/{channel}/threads/archived/public"): self._archived_threads,
            ("GET", "/guilds/{guild}/threads/active"): self._active_threads,
        }

    async def _messages(self, body, channel):
        found, limit = self._world.open(channel), int(body.query["limit"])
        rules.require(1 <= limit <= 100 and found.type != FORUM, "limit")
        if found.type == VOICE:
            self._world.open(channel, "connect")
        if not self._world.permissions(self._world.bray, found) & bits("read_message_history"):
            return []  # and no error
        older = sorted((id for id in map(int, found.messages) if id < int(body.query["before"])), reverse=True)
        return [self._discord.as_bray_sees(found.messages[str(id)]) for id in older[:limit]]

    async def _message(self, body, channel, message):
        found = self._world.open(channel, "read_message_history").messages.get(message)
        if found is None:
            raise Rejection(404, 10008, "Unknown Message")
        return self._discord.as_bray_sees(found)

    async def _archived_threads(self, body, channel):
        host, limit = self._world.open(channel, "read_message_history"), int(body.query["limit"])
        rules.require(2 <= limit <= 100 and host.type != VOICE, "limit")
        threads = [c for c in self._world.channels.values() if c.parent is host and c.type == THREAD and c.archived]
        older = [thread for thread in threads if thread.archived < body.query.get("before", "9")]
        older.sort(key=lambda thread: thread.archived, reverse=True)
        return self._listing(older[:limit]) | {"has_more": len(older) > limit}

    async def _active_threads(self, body, guild):
        return self._listing(self._world.active_threads())

    def _listing(self, threads):
        return {"threads": [self._world.channel_json(thread) for thread in threads], "members": []}
