"""The chat with piped input: each line is finished before the next is read."""

import asyncio
import json
import sys
import threading
import time
from collections.abc import AsyncIterator
from functools import partial

from bot.messages import Post
from bot.platforms.terminal.session import TerminalSession, save_files


async def converse(session: TerminalSession, as_json: bool) -> None:
    async for line in _input_lines():
        if not line.strip():
            continue
        began = time.perf_counter()
        post = await session.say(line, on_rows=None if as_json else partial(print, flush=True))
        if as_json:
            print(json.dumps(_record(post, time.perf_counter() - began), ensure_ascii=False), flush=True)
        elif post:
            print(post.labelled, *save_files(post), sep="\n", flush=True)


def _record(post: Post | None, seconds: float) -> dict[str, object]:
    return {
        "ok": post.ok if post else True,
        "text": post.body if post else "",
        "note": post.note if post else "",
        "voice": post.voice if post else None,
        "engine": post.engine if post else None,
        "files": save_files(post) if post else [],
        "ms": round(seconds * 1000, 2),
    }


async def _input_lines() -> AsyncIterator[str]:
    """Yield lines of standard input, read by a daemon thread so that Ctrl-C need not wait for input."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None]()
    wanted = threading.Semaphore()

    def read() -> None:
        with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as stream:
            for line in stream:
                wanted.acquire()
                loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    while (line := await lines.get()) is not None:
        yield line
        wanted.release()
