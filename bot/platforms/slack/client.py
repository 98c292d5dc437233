"""Slack's Web API on one kept-alive session, for one pair of tokens."""

import asyncio
import io
import logging
import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import aiohttp
from pydantic import SecretStr
from slack_sdk.http_retry.builtin_async_handlers import (
    AsyncConnectionErrorRetryHandler,
    AsyncRateLimitErrorRetryHandler,
)
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.budget import Budget
from bot.messages import File
from bot.platforms.slack.errors import UNREACHABLE, SlackError, translated
from bot.platforms.slack.markup import label
from core.errors import Refusal
from core.settings import Settings

Json = Mapping[str, Any]

# Below this level the libraries log whole messages.
library_log = logging.getLogger(f"{__package__}.library")
library_log.setLevel(logging.WARNING)

_REMOVALS = frozenset({"account_inactive", "token_revoked"})  # a mistyped token is "invalid_auth"
_REJECTIONS = _REMOVALS | {"invalid_auth", "not_allowed_token_type", "token_expired"}


class Removed(Refusal):
    """The workspace has removed the app, or taken back its token."""


@dataclass(frozen=True)
class TokenKind:
    setting: str
    prefix: str
    fix: str

    def refusal(self, why: str, kind: type[Refusal] = Refusal) -> Refusal:
        return kind(f"{self.setting} {why}. {self.fix}")

    def require(self, token: str) -> None:
        if not re.fullmatch(rf"{self.prefix}[!-~]+", token):
            raise self.refusal(f"is not an {self.prefix} token")


BOT_TOKEN = TokenKind(
    "BRAY_SLACK_BOT_TOKEN",
    "xoxb-",
    "Copy the Bot User OAuth Token from the Slack app's OAuth & Permissions page into .env.",
)
APP_TOKEN = TokenKind(
    "BRAY_SLACK_APP_TOKEN",
    "xapp-",
    "Generate an App-Level Token with connections:write on the Slack app's Basic Information page, "
    "and copy it into .env.",
)


@dataclass(frozen=True)
class Identity:
    team: str
    team_name: str
    user: str  # Bray's own id
    bot: str  # the bot id on Bray's posts, some of which have no user

    @property
    def space(self) -> str:
        return f"slack:{self.team}"


class SlackClient(AsyncWebClient):
    """Every call obeys Retry-After, and fails with a SlackError. Use it in `async with`."""

    session: aiohttp.ClientSession

    def __init__(self, settings: Settings) -> None:
        super().__init__(
            token=_reveal(settings.slack_bot_token),
            base_url=os.environ.get("SLACK_API_URL") or self.BASE_URL,
            logger=library_log,
            retry_handlers=[AsyncConnectionErrorRetryHandler(), AsyncRateLimitErrorRetryHandler(5)],
        )
        self.app_token = _reveal(settings.slack_app_token)
        self.granted: frozenset[str] = frozenset()  # as of the last call: a reinstall needs no restart
        self.edits = Budget(per_minute=30, burst=15)  # of the 50 that Slack allows in a workspace
        self.rejected: asyncio.Future[Refusal] = asyncio.get_running_loop().create_future()

    async def __aenter__(self) -> Self:
        self.session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(keepalive_timeout=55),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=self.timeout),
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.session.close()

    async def api_call(self, api_method: str, **request: Any) -> AsyncSlackResponse:
        if api_method == "chat.update":
            self.edits.spend()
        try:
            with translated():
                response = await super().api_call(api_method, **request)
        except SlackError as error:
            if refusal := _rejection(api_method, error):
                self.reject(refusal)
            raise
        if api_method != "apps.connections.open" and (scopes := response.headers.get("x-oauth-scopes")):
            self.granted = frozenset(scopes.replace(",", " ").split())
        return response

    def reject(self, refusal: Refusal) -> None:
        if not self.rejected.done():
            self.rejected.set_result(refusal)

    async def identify(self) -> Identity:
        """Return the bot's workspace and ids. Raise a Refusal if the bot token is invalid."""
        BOT_TOKEN.require(self.token or "")
        answer = await self._call_or_refuse("auth.test")
        return Identity(answer["team_id"], answer["team"], answer["user_id"], answer["bot_id"])

    async def socket_url(self) -> str:
        """Return a Socket Mode URL. Raise a Refusal if the app token is invalid."""
        APP_TOKEN.require(self.app_token)
        answer = await self._call_or_refuse("apps.connections.open", params={"token": self.app_token})
        return str(answer["url"])

    async def respond(self, url: str, body: Json) -> None:
        """Answer a slash command or a button through its response URL, which takes no token."""
        with translated():
            request = {"json": body, "proxy": self.proxy}
            answer = await self._request(http_verb="POST", api_url=url, req_args=request)
        if answer["status_code"] != 200:
            raise SlackError("expired_url" if answer["status_code"] < 500 else UNREACHABLE)

    async def upload_unshared(self, files: Sequence[File], voice: str | None) -> list[dict[str, str]]:
        """Upload files, which nobody sees until `files_completeUploadExternal` is given the result."""
        uploaded = []
        for file in files:
            slot = await self.files_getUploadURLExternal(filename=label(file.name), length=len(file.data))
            with translated():
                async with self.session.post(slot["upload_url"], data=io.BytesIO(file.data), proxy=self.proxy) as sent:
                    sent.raise_for_status()
            # A file comes under Bray's own name, so only its title can say whose words it holds.
            uploaded.append({"id": slot["file_id"], "title": label(voice or file.name)})
        return uploaded

    async def _call_or_refuse(self, api_method: str, **request: Any) -> AsyncSlackResponse:
        try:
            return await self.api_call(api_method, **request)
        except SlackError as error:
            raise _rejection(api_method, error) or error from None


async def paged(method: Callable[..., Awaitable[Any]], **arguments: object) -> AsyncIterator[Json]:
    """Yield each of a method's answers, following Slack's cursor."""
    cursor = None
    while True:
        yield (answer := await method(cursor=cursor, **arguments))
        if not (cursor := answer.get("response_metadata", {}).get("next_cursor")):
            return


def _rejection(api_method: str, error: SlackError) -> Refusal | None:
    kind = APP_TOKEN if api_method == "apps.connections.open" else BOT_TOKEN
    if error.code in _REJECTIONS or (kind is APP_TOKEN and error.code == "missing_scope"):
        removed = kind is BOT_TOKEN and error.code in _REMOVALS
        return kind.refusal(f"was rejected by Slack ({error.code})", Removed if removed else Refusal)
    return None


def _reveal(token: SecretStr | None) -> str:
    return token.get_secret_value().strip() if token else ""
