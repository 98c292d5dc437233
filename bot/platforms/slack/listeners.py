"""The Bolt app. It acknowledges everything at once, and leaves the work to tasks of its own."""

import asyncio
import logging
import re
from collections.abc import Coroutine

from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.error import BoltUnhandledRequestError
from slack_bolt.response import BoltResponse

from bot.platforms.slack.client import Json, library_log
from bot.platforms.slack.inbox import Inbox
from bot.platforms.slack.markup import AGAIN, GUESS, REMOVE
from core.logs import log_bug

log = logging.getLogger(__name__)

_ANY = re.compile("")


async def _already_installed(enterprise_id: str | None, team_id: str | None) -> AuthorizeResult:
    """Authorise every request. By default Bolt uses OAuth whenever SLACK_CLIENT_ID and SLACK_CLIENT_SECRET are set."""
    return AuthorizeResult(enterprise_id=enterprise_id, team_id=team_id)


class Work:
    """The running background tasks, each named after Slack's id for its request."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[None, None, None], name: str) -> None:
        task = asyncio.create_task(work, name=name)
        self._tasks.add(task)
        task.add_done_callback(self._finish)

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _finish(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            log_bug(log, "from Slack", error)


def bolt_app(inbox: Inbox, work: Work) -> AsyncApp:
    app = AsyncApp(
        name="bray",
        logger=library_log,
        authorize=_already_installed,
        process_before_response=True,  # the listeners return at once; otherwise Bolt polls for `ack`
        raise_error_for_unhandled_request=True,
        ignoring_self_events_enabled=False,
        attaching_conversation_kwargs_enabled=False,
    )

    @app.event(_ANY)
    async def event(body: Json) -> None:
        payload = {**body["event"], "is_ext_shared_channel": bool(body.get("is_ext_shared_channel"))}
        for handle in inbox.events.get(payload["type"], ()):
            work.start(handle(payload), body["event_id"])

    @app.command(_ANY)  # the operator may rename /bray
    async def command(ack: AsyncAck, body: Json) -> None:
        await ack()
        work.start(inbox.on_command(body), body["trigger_id"])

    @app.action(re.compile(rf"^({AGAIN}|{REMOVE}|{GUESS}\d)$"))
    async def press(ack: AsyncAck, body: Json) -> None:
        await ack()
        work.start(inbox.on_press(body), body["trigger_id"])

    @app.message_shortcut("card")
    async def card(ack: AsyncAck, body: Json) -> None:
        await ack()
        work.start(inbox.on_card(body), body["trigger_id"])

    @app.error
    async def acknowledge_anyway(error: Exception) -> BoltResponse:
        if not isinstance(error, BoltUnhandledRequestError):
            log_bug(log, "from Slack", error)
        return BoltResponse(status=200)

    return app
