"""A loopback stand-in for Slack: the Web API, Socket Mode, response URLs and the file host."""

import asyncio
import json
import secrets
import time
from contextlib import suppress

from aiohttp import web

from tests.support.slack_rendering import Rejected
from tests.support.slack_workspace import Workspace

ACK_SECONDS = 3
RETRIES = 3
RESPONSE_URL_USES = 5
EDITS_IN_A_MINUTE = 50


class SlackServer:
    """Point a client at `api_url`, for instance through SLACK_API_URL."""

    def __init__(self):
        self.workspace = Workspace()
        self.bot_token = f"xoxb-{secrets.token_hex(8)}"
        self.app_token = f"xapp-{secrets.token_hex(8)}"
        self.calls = []  # the name of each Web API method called
        self.peers = set()  # the connections that those calls came on
        self.late = []  # envelopes that were not acknowledged in time
        self.too_soon = []  # calls that ignored a Retry-After or a documented limit
        self.revoked = {}  # by token: the error that it gets
        self.connections = 0
        self.acks_to_lose = 0
        self.handshakes_to_fail = 0
        self.outages = 0  # so many calls get a 503
        self._limited = {}  # by method: the time until which it answers 429, or None before the first
        self._edit_times = []
        self._tickets = set()
        self._responders = {}
        self._acks = {}
        self._socket = self._transport = None
        self._online = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(client_max_size=1 << 30)
        app.router.add_route("*", "/api/{method}", self._api)
        app.router.add_get("/link/{ticket}", self._link)
        app.router.add_get("/files-pri/{id}", self._download)
        app.router.add_post("/upload/{id}", self._upload)
        app.router.add_post("/respond/{id}", self._respond)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.workspace.origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.api_url = f"{self.workspace.origin}/api/"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def online(self):
        await self._online.wait()

    async def deliver(self, kind, payload):
        """Return once it is acknowledged. Slack retries events, and nothing else."""
        for attempt in range(1 + RETRIES * (kind == "events_api")):
            await self.online()
            id_ = self.workspace.new_id("envelope")
            ack = self._acks[id_] = asyncio.get_running_loop().create_future()
            envelope = {"envelope_id": id_, "type": kind, "payload": payload, "retry_attempt": attempt}
            await self._socket.send_json(envelope)
            try:
                async with asyncio.timeout(ACK_SECONDS):
                    await ack
            except TimeoutError:
                self.late.append(envelope)
                continue
            if not self.acks_to_lose:
                return
            self.acks_to_lose -= 1
        raise AssertionError(f"never acknowledged: {payload}")

    def response_url(self, channel, user, message=None):
        id_ = self.workspace.new_id("R")
        self._responders[id_] = [(channel, user, message)] * RESPONSE_URL_USES
        return f"{self.workspace.origin}/respond/{id_}"

    def rate_limit(self, method):
        """The next call gets a 429, as does any other within the second that it asks for."""
        self._limited[method] = None

    async def ask_to_reconnect(self):
        self._online.clear()
        await self._socket.send_json({"type": "disconnect", "reason": "refresh_requested"})

    async def drop(self):
        self._online.clear()
        await self._socket.close()

    def cut(self):
        self._online.clear()
        self._transport.abort()

    async def _api(self, request):
        method = request.match_info["method"]
        self.calls.append(method)
        self.peers.add(request.transport.get_extra_info("peername"))
        if self.outages:
            self.outages -= 1
            return web.Response(status=503, text="<html>Down</html>", content_type="text/html")
        if self._is_limited(method):
            answer = Rejected("ratelimited").answer
            return web.json_response(answer, status=429, headers={"Retry-After": "1"})
        body = await request.json() if request.content_type == "application/json" else await request.post()
        try:
            answer = {"ok": True, **self._call(method, _bearer(request), {**request.query, **body})}
        except Rejected as rejection:
            answer = rejection.answer
        scopes = ["connections:write"] if _bearer(request) == self.app_token else self.workspace.scopes
        return web.json_response(answer, headers={"X-OAuth-Scopes": ",".join(scopes)})

    def _is_limited(self, method):
        if method == "chat.update":
            self._edit_times = [*(one for one in self._edit_times if one > time.monotonic() - 60), time.monotonic()]
            if len(self._edit_times) > EDITS_IN_A_MINUTE:
                self.too_soon.append(method)
                return True
        until = self._limited.get(method, 0)
        if until is None:
            self._limited[method] = time.monotonic() + 1
            return True
        if time.monotonic() < until:
            self.too_soon.append(method)
            return True
        return False

    def _call(self, method, token, args):
        if token in self.revoked:
            raise Rejected(self.revoked[token])
        if token not in (self.bot_token, self.app_token):
            raise Rejected("invalid_auth")
        if (method == "apps.connections.open") != (token == self.app_token):
            raise Rejected("not_allowed_token_type")
        if token == self.app_token:
            self._tickets.add(pending_change := secrets.token_hex(8))
            return {"url": f"{self.workspace.origin.replace('http', 'ws')}/link/{pending_change}"}
        if "." not in method or not (answer := getattr(self.workspace, method.replace(".", "_"), None)):
            raise Rejected("unknown_method")
        return answer(args)

    async def _link(self, request):
        if request.match_info["ticket"] not in self._tickets:
            raise web.HTTPForbidden
        self._tickets.remove(request.match_info["ticket"])
        if self.handshakes_to_fail:
            self.handshakes_to_fail -= 1
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": 1})
        self._socket, self._transport = socket, request.transport
        self.connections += 1
        self._online.set()
        async for frame in socket:
            if frame.type is web.WSMsgType.TEXT:
                with suppress(asyncio.InvalidStateError):
                    self._acks.pop(json.loads(frame.data)["envelope_id"]).set_result(None)
        if self._socket is socket:
            self._online.clear()
        return socket

    async def _download(self, request):
        if _bearer(request) != self.bot_token or "files:read" not in self.workspace.scopes:
            return web.Response(text="<!DOCTYPE html><title>Sign in to Slack</title>", content_type="text/html")
        file = self.workspace.files.get(request.match_info["id"])
        if not file:
            raise web.HTTPNotFound
        if "moved_to" in file:
            raise web.HTTPFound(file["moved_to"])
        kind = "text/html" if file["name"].endswith(".html") else "application/force-download"
        return web.Response(body=file["data"], content_type=kind, headers={"Content-Disposition": "attachment"})

    async def _upload(self, request):
        self.workspace.files[request.match_info["id"]]["data"] = await request.read()
        return web.Response(text="OK")

    async def _respond(self, request):
        if not (uses := self._responders[request.match_info["id"]]):
            return web.Response(status=404, text="used_url")
        channel, user, message = uses.pop()
        body = await request.json()
        try:
            if message and body.get("delete_original"):
                self.workspace.sent.remove(message)
            elif message and body.get("replace_original", True):
                self.workspace.edit(message, body)
            else:
                only_for = None if body.get("response_type") == "in_channel" else user
                self.workspace.post(channel, body, only_for=only_for, by_url=True)
        except Rejected as rejection:
            return web.Response(status=400, text=str(rejection))
        return web.Response(text="ok")


def _bearer(request):
    return request.headers.get("Authorization", "").removeprefix("Bearer ")
