"""Connects to Slack: checks the tokens, runs Socket Mode, and stops its tasks at the end."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import NoReturn

from aiohttp import WSMessage, WSMsgType
from redis import RedisError
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_sdk.socket_mode.aiohttp import SocketModeClient

from bot.platforms.slack import scopes
from bot.platforms.slack.client import Identity, Removed, SlackClient
from bot.platforms.slack.errors import SlackError
from bot.platforms.slack.inbox import Inbox
from bot.platforms.slack.listeners import Work, bolt_app
from bot.routing.router import Router
from core.settings import Settings

log = logging.getLogger(__name__)

PING_SECONDS = 5.0  # also the pause between attempts to connect
_REDIS_TRIES = 12
_HANDOVER_SECONDS = 10  # how long Slack keeps a connection after it has asked for a new one


class SlackPlatform:
    def __init__(self, router: Router, settings: Settings) -> None:
        self._router = router
        self._settings = settings
        self._socket: SocketModeClient | None = None

    @property
    def connected(self) -> bool:
        socket = self._socket
        return bool(socket and socket.current_session and not socket.current_session.closed)

    async def run(self) -> None:
        identity = None
        async with SlackClient(self._settings) as client:
            try:
                identity, url = await _sign_in(client)
                await self._serve(client, identity, url)
            except Removed:
                await self._record_removal(identity)
                raise

    async def _serve(self, client: SlackClient, identity: Identity, url: str) -> None:
        self.inbox = inbox = Inbox(self._router, client, identity)
        work = Work()
        handover_ends = 0.0

        async def on_frame(frame: WSMessage) -> None:
            """Tell Slack's routine change of connection, every few hours, from a gap in which events are lost."""
            nonlocal handover_ends
            match frame.json().get("type") if frame.type is WSMsgType.TEXT and frame.data else None:
                case "disconnect":
                    handover_ends = time.monotonic() + _HANDOVER_SECONDS
                case "hello":
                    work.start(inbox.follower.on_connection(after_gap=time.monotonic() > handover_ends), "hello")
                    handover_ends = 0

        app = bolt_app(inbox, work)
        async with self._router.listener.attached("slack", inbox.channel_source):
            handler = AsyncSocketModeHandler(app, client.app_token, web_client=client, ping_interval=PING_SECONDS)
            self._socket = socket = handler.client
            socket.wss_uri = url
            socket.on_message_listeners.append(on_frame)
            work.start(socket.connect(), "connect")
            work.start(inbox.follower.review_periodically(), "patrol")
            work.start(inbox.audiences.list_periodically(), "guests")
            work.start(inbox.timers.run(), "timers")
            try:
                await _watch(client, socket)
            finally:
                await socket.close()
                await work.stop()

    async def _record_removal(self, identity: Identity | None) -> None:
        """Record that the workspace removed Bray.

        A token revoked before start-up gives no identity, so then every Slack space is recorded as left.
        """
        presence = self._router.presence
        for _ in range(_REDIS_TRIES):
            with suppress(RedisError):
                await (presence.leave(identity.space) if identity else presence.sync_spaces("slack", ()))
                return
            await asyncio.sleep(PING_SECONDS)
        log.warning("Redis is out of reach, so Bray's removal from Slack will be recorded at its next start.")


async def _sign_in(client: SlackClient) -> tuple[Identity, str]:
    """Try both tokens before connecting, because the socket would retry a bad one for ever."""
    pause = PING_SECONDS
    while True:
        try:
            identity, url = await client.identify(), await client.socket_url()
            break
        except SlackError as error:
            log.warning("Could not sign in to Slack (%s). Trying again in %.0f s.", error, pause)
            await asyncio.sleep(pause)
            pause = min(2 * pause, 60)
    log.info("Signed in to Slack, in %s. Type /invite @Bray in a channel there.", identity.team_name)
    for scope in scopes.missing(client.granted):
        log.warning("On Slack, Bray cannot %s. %s", scopes.SCOPES[scope], scopes.how_to_grant(scope))
    return identity, url


async def _watch(client: SlackClient, socket: SocketModeClient) -> NoReturn:
    """Wait until Slack rejects a token, and raise that Refusal. The socket handles other failures by reconnecting."""
    while not client.rejected.done():
        await asyncio.wait([client.rejected], timeout=PING_SECONDS)
        socket.wss_uri = None  # the URL soon expires, but the socket would reuse it after a failed attempt
    if not isinstance(refusal := client.rejected.result(), Removed):
        with suppress(SlackError):
            await client.identify()  # when an app is deleted, its app token may be the first to fail
    raise refusal
