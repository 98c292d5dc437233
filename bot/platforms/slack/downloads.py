"""Downloads members' files. A download sends the bot token, so each URL's host is checked first."""

from collections.abc import AsyncIterator
from contextlib import suppress

import aiohttp
from yarl import URL

from bot.messages import Attachment
from bot.platforms.slack.client import Json, SlackClient
from bot.platforms.slack.errors import SlackError, translated
from bot.platforms.slack.scopes import how_to_grant
from core.errors import Refusal

_FILE_HOSTS = ("https://files.slack.com", "https://files-origin.slack.com")  # Enterprise Grid redirects to the second
_MOST_REDIRECTS = 3
_CHUNK_BYTES = 1 << 20
_TIMEOUT = aiohttp.ClientTimeout(sock_connect=30, sock_read=60)  # no total limit, for large files


async def attachment(client: SlackClient, file: Json) -> Attachment:
    if file.get("file_access") == "check_file_info":  # in a shared channel the event gives only an id
        with suppress(SlackError):
            file = (await client.files_info(file=file["id"]))["file"]
    name = file.get("name") or "the file"
    return Attachment(name, file.get("size", 0), lambda: _download(client, name, file))


def may_see_token(url: str, api_url: str) -> bool:
    trusted = _FILE_HOSTS if api_url == SlackClient.BASE_URL else (*_FILE_HOSTS, api_url)
    try:
        return _origin(url) in map(_origin, trusted)
    except ValueError:
        return False


def _origin(url: str) -> tuple[object, ...]:
    parsed = URL(url)
    return parsed.scheme, parsed.raw_user, parsed.raw_host, parsed.port


async def _download(client: SlackClient, name: str, file: Json) -> AsyncIterator[bytes]:
    url = file.get("url_private_download", "")
    if not may_see_token(url, client.base_url):
        raise Refusal(f"Slack does not hold a copy of {name} that I can read. Upload the file itself.")
    try:
        with translated():
            async with await _get(client, url) as response:
                if _is_login_page(response):
                    raise Refusal(
                        f"Slack sent its login page in place of {name}, so I probably lack a scope. "
                        f"{how_to_grant('files:read')}"
                    )
                response.raise_for_status()
                async for chunk in response.content.iter_chunked(_CHUNK_BYTES):
                    yield chunk
    except SlackError:
        raise Refusal(f"I could not download {name} from Slack. Upload it again.") from None


async def _get(client: SlackClient, url: str, redirects: int = _MOST_REDIRECTS) -> aiohttp.ClientResponse:
    """Request a file, following redirects among Slack's file hosts. aiohttp's own would drop the token."""
    headers = {"Authorization": f"Bearer {client.token}"}
    response = await client.session.get(
        url, headers=headers, allow_redirects=False, proxy=client.proxy, timeout=_TIMEOUT
    )
    if redirects and 300 <= response.status < 400:
        with suppress(KeyError, ValueError):
            if may_see_token(moved := str(response.url.join(URL(response.headers["Location"]))), client.base_url):
                response.release()
                return await _get(client, moved, redirects - 1)
    return response


def _is_login_page(response: aiohttp.ClientResponse) -> bool:
    if response.status == 200:  # a web page that somebody uploaded comes as a download
        return response.content_type == "text/html" and "Content-Disposition" not in response.headers
    return 300 <= response.status < 400 or response.status in (401, 403)
