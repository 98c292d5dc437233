"""Files that members upload."""

from collections.abc import AsyncIterator
from pathlib import PurePosixPath

import aiohttp

from bot.messages import Attachment
from core.errors import Refusal

_CHUNK_BYTES = 1 << 20
_TIMEOUT = aiohttp.ClientTimeout(sock_connect=15, sock_read=30)


def attachment(url: str, filename: str, title: str | None, size: int) -> Attachment:
    # Discord strips spaces and other scripts from `filename`, and then keeps the real stem in `title`.
    suffix = PurePosixPath(filename).suffix
    name = title.removesuffix(suffix) + suffix if title else filename

    async def chunks() -> AsyncIterator[bytes]:
        # The URL is signed, so this session carries no token that could leak.
        try:
            async with (
                aiohttp.ClientSession(timeout=_TIMEOUT, raise_for_status=True) as session,
                session.get(url) as response,
            ):
                async for chunk in response.content.iter_chunked(_CHUNK_BYTES):
                    yield chunk
        except aiohttp.ClientError, TimeoutError:
            raise Refusal(f"I could not download {name} from Discord. Upload it again.") from None

    return Attachment(name, size, chunks)
