"""Reads a channel's old messages: its own, newest first, and then those of each public thread.

A bookmark is "thread:message". Threads with lower ids have been read in full, and that thread from its newest message
back to that one. The channel itself is thread 0. Threads are read in order of id, since every order that Discord offers
changes when a thread is archived.
"""

import heapq
from collections.abc import AsyncGenerator, AsyncIterator
from datetime import UTC, datetime

import discord

from bot.channel_source import Page
from bot.platforms.discord import incoming
from bot.platforms.discord.permissions import Host
from core.corpora.channels import Span

_PAGE = 100  # the most that Discord gives
_THREADS_AT_ONCE = 20_000  # ids in memory; a channel with more is listed again for each batch


async def pages(client: discord.Client, host: Host, before: float, bookmark: str) -> AsyncGenerator[Page]:
    end = discord.utils.time_snowflake(datetime.fromtimestamp(before, UTC))
    thread, message = map(int, bookmark.split(":")) if bookmark else (0, end)
    if message and (thread or not isinstance(host, discord.ForumChannel)):
        async for page in _read(client, host, thread, message, end):
            yield page
    more = isinstance(host, discord.TextChannel | discord.ForumChannel)
    while more:
        threads = await _next_threads(host, thread, end)
        for thread in threads:
            async for page in _read(client, host, thread, end, end):
                yield page
        more = len(threads) == _THREADS_AT_ONCE
    yield Page((), None, (Span(0, end, 0, end - 1),))


async def _read(client: discord.Client, host: Host, thread: int, before: int, end: int) -> AsyncGenerator[Page]:
    source = client.get_partial_messageable(thread or host.id, guild_id=host.guild.id)
    while before:
        try:
            messages = [message async for message in source.history(limit=_PAGE, before=discord.Object(before))]
        except discord.NotFound:
            if thread:  # deleted since it was listed
                return
            raise
        before = messages[-1].id if len(messages) == _PAGE else 0
        converted = (incoming.to_channel_message(message, client, thread) for message in messages)
        covered = (Span(0, thread - 1, 0, end - 1), Span(thread, thread, before, end - 1))
        yield Page([one for one in converted if one and one.text], f"{thread}:{before}", covered)


async def _next_threads(host: Host, after: int, before: int) -> list[int]:
    ids: set[int] = set()
    async for thread in _threads(host):
        if thread.parent_id == host.id and not thread.is_private() and after < thread.id < before:
            ids.add(thread.id)
            if len(ids) > 2 * _THREADS_AT_ONCE:
                ids = set(heapq.nsmallest(_THREADS_AT_ONCE, ids))
    return heapq.nsmallest(_THREADS_AT_ONCE, ids)


async def _threads(host: Host) -> AsyncIterator[discord.Thread]:
    """Yield a channel's threads. Active ones are listed twice, so that none is missed if it is archived or reopened."""
    assert isinstance(host, discord.TextChannel | discord.ForumChannel)
    for thread in host.threads:
        yield thread
    async for thread in host.archived_threads(limit=None):
        yield thread
    for thread in await host.guild.active_threads():
        yield thread
