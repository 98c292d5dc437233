"""The `avatars` setting: a voice's picture, which is uploaded and kept, or named by its address."""

import contextlib
import re
import secrets
from collections.abc import AsyncIterator, Mapping

from msgspec.structs import replace
from redis import RedisError

from bot.commands.call import Call
from bot.commands.parsing import split_words, unquote
from bot.messages import Attachment
from core.config import MOST_AVATARS, Config
from core.errors import Refusal
from core.jobs.card import MakeAvatar
from core.jobs.listing import FindVoice
from core.jobs.train import Trained
from core.limits import MB
from core.store.play_records import Avatar
from core.store.state import AVATARS
from core.text.names import name_key

_LARGEST_MB = 20
_NONE = ("default", "reset", "none", "off")
_URL = re.compile(r"https://[^\s<>]{4,500}")
_PATH = re.compile(r"(?!\w+://)(?:.+\.\w{3,4}|[/~.].*/.*)")
_HOW = "Give a voice, and attach a picture or give its https address. To remove one, a voice and the word none."


async def avatar_of(call: Call, name: str) -> bytes:
    """Return a voice's uploaded picture, or no bytes."""
    token = call.config.pictures.get(name_key(name))
    avatar = await call.services.store.state.get(AVATARS, call.message.space, token) if token else None
    return avatar.png if avatar else b""


async def set_avatar(call: Call, value: str) -> None:
    """Do as `!config avatars` says."""
    *words, last = [unquote(word) for word in split_words(value)]
    files, url = list(call.message.attachments), last.strip("<>")
    if files:
        words.append(last)
    elif words and url.lower() in _NONE:
        return await keep_avatars(call, {name_key(" ".join(words).rpartition("/")[2]): None})
    elif words and call.message.open_path and _PATH.fullmatch(last):
        files.append(call.message.open_path(last))
    if not words or len(files) > 1 or not (files or _URL.fullmatch(url)):
        raise Refusal(_HOW)
    key = name_key((await call.services.workers.ask(FindVoice(call.origin, " ".join(words)))).name)
    if len(with_avatars(call.config) - {key}) >= MOST_AVATARS:
        raise Refusal(f"A server can have {MOST_AVATARS} avatars. Remove one first.")
    return await keep_avatars(call, {key: await _uploaded(call, files[0]) if files else url})


async def adopt_avatars(call: Call, trained: Trained) -> None:
    """Keep the avatars that came with an upload, for those of its voices that have none."""
    taken = with_avatars(call.config)
    offered = {name: url for name, url in trained.avatars if _URL.fullmatch(url)} | dict(trained.pictures)
    new = [(name_key(name), one) for name, one in offered.items() if name_key(name) not in taken]
    if new := new[: max(0, MOST_AVATARS - len(taken))]:
        await keep_avatars(call, dict(new))


def with_avatars(config: Config) -> set[str]:
    """Return the name keys of the voices that have an avatar."""
    return config.avatars.keys() | config.pictures.keys()


async def keep_avatars(call: Call, changes: Mapping[str, bytes | str | None]) -> None:
    """Give voices, by name key, each a PNG, an address or nothing. A picture that no voice has any more is deleted."""
    state, space = call.services.store.state, call.message.space
    urls = {key: one for key, one in changes.items() if isinstance(one, str)}
    tokens = {
        key: await state.put(AVATARS, space, Avatar(one)) for key, one in changes.items() if isinstance(one, bytes)
    }
    unused: set[str] = set()

    def change(config: Config) -> Config:
        nonlocal unused
        pictures = {key: one for key, one in config.pictures.items() if key not in changes} | tokens
        unused = set(config.pictures.values()) - set(pictures.values())
        avatars = {key: one for key, one in config.avatars.items() if key not in changes} | urls
        return replace(config, avatars=avatars, pictures=pictures)

    await call.configure(change)
    for token in unused:
        await state.delete(AVATARS, space, token)


async def _uploaded(call: Call, file: Attachment) -> bytes:
    too_large, blob = Refusal(f"A picture has {_LARGEST_MB} MB at most. Send a smaller one."), secrets.token_hex(12)
    if file.size > _LARGEST_MB * MB:
        raise too_large

    async def chunks() -> AsyncIterator[bytes]:
        size = 0
        async for chunk in file.chunks():
            if (size := size + len(chunk)) > _LARGEST_MB * MB:
                raise too_large
            yield chunk

    try:
        await call.services.store.uploads.upload(blob, chunks())
        return (await call.services.workers.ask(MakeAvatar(call.origin, blob))).png
    finally:
        with contextlib.suppress(RedisError):  # uploads expire by themselves
            await call.services.store.uploads.discard([blob])
