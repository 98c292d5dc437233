"""Discord's gateway: sessions that identify, resume and catch up on what they missed."""

from dataclasses import dataclass, field

from aiohttp import web

from tests.support.discord.world import snowflake

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, RECONNECT, INVALID_SESSION, HELLO, HEARTBEAT_ACK = (
    0,
    1,
    2,
    6,
    7,
    9,
    10,
    11,
)
MESSAGE_CONTENT = 1 << 15
_INTENTS = {"WEBHOOKS": 1 << 5, "MESSAGE": 1 << 9 | 1 << 12}  # by the first word of an event


@dataclass
class Session:
    socket: web.WebSocketResponse
    intents: int
    events: list[dict] = field(default_factory=list)
    id: str = field(default_factory=snowflake)

    async def dispatch(self, name, data):
        self.events.append({"op": DISPATCH, "t": name, "s": len(self.events) + 1, "d": data})
        if not self.socket.closed:
            await self.socket.send_json(self.events[-1])


class Gateway:
    def __init__(self, discord):
        self._discord = discord
        self.sessions = {}  # by shard
        self.shards = 1
        self.outages = 0  # so many connections are refused
        self.connections = self.identifies = self.resumes = 0

    @property
    def session(self):
        """That of the shard which has the server."""
        return self.sessions[(int(self._discord.world.id) >> 22) % self.shards]

    async def dispatch(self, name, data):
        needed = _INTENTS.get(name.partition("_")[0], 1)
        if self.session.intents & needed == needed:
            await self.session.dispatch(name, data)

    async def close(self, code):
        for session in list(self.sessions.values()):
            await session.socket.close(code=code)

    async def serve(self, request):
        if self.outages:
            self.outages -= 1
            raise web.HTTPServiceUnavailable
        self.connections += 1
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            packet = frame.json()
            if packet["op"] == HEARTBEAT:
                await socket.send_json({"op": HEARTBEAT_ACK})
            elif packet["op"] in (IDENTIFY, RESUME) and packet["d"]["token"] != self._discord.token:
                await socket.close(code=4004)
            elif packet["op"] == IDENTIFY:
                await self._identify(socket, packet["d"])
            elif packet["op"] == RESUME:
                await self._resume(socket, packet["d"])
        return socket

    async def _identify(self, socket, data):
        discord = self._discord
        self.identifies += 1
        if data["intents"] & MESSAGE_CONTENT and not discord.message_content:
            await socket.close(code=4014)
            return
        shard, shards = data.get("shard", (0, 1))
        if shards < self.shards:
            await socket.close(code=4011)
            return
        session = self.sessions[shard] = Session(socket, data["intents"])
        joined = discord.others + [discord.world.guild_json()] * discord.joined
        guilds = [guild for guild in joined if (int(guild["id"]) >> 22) % shards == shard]
        ready = {
            "user": discord.world.bray.json(),
            "guilds": [{"id": guild["id"], "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": discord.gateway_url,
            "shard": [shard, shards],
        }
        await session.dispatch("READY", ready)
        for guild in guilds if discord.available else ():
            await session.dispatch("GUILD_CREATE", guild | {"unavailable": False})

    async def _resume(self, socket, data):
        session = next((s for s in self.sessions.values() if s.id == data["session_id"]), None)
        if session is None:
            await socket.send_json({"op": INVALID_SESSION, "d": False})
            return
        self.resumes += 1
        for event in session.events[data["seq"] :]:
            await socket.send_json(event)
        session.socket = socket
        await session.dispatch("RESUMED", {})
