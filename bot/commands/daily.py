"""The `daily` setting: when a channel gets the line of the day."""

import re
import time
from collections.abc import Callable

from msgspec.structs import replace

from bot.commands.call import Call
from bot.commands.mentions import channel_in
from bot.commands.parsing import unquote
from core.config import Config, Daily
from core.errors import Refusal
from core.jobs.speak import Speak
from core.text.numbers import counted

_MOST_CHANNELS = 25
_SCHEDULE = re.compile(r"([01]?\d|2[0-3])[:.]([0-5]\d)(?: ?utc)?(?:\s+(.+))?", re.IGNORECASE)


async def read_daily(call: Call, value: str) -> Callable[[Config], Config]:
    channel, typed = channel_in(call.message, value)
    if typed.lower() in ("off", "none", "default"):
        return lambda config: replace(
            config, daily={id: one for id, one in config.daily.items() if channel not in (None, id)}
        )
    if not channel or not (match := _SCHEDULE.fullmatch(typed)):
        raise Refusal(
            "Give a channel, a time in UTC, and a voice if you like. Try: !config daily #general 09:00 Donkey"
        )
    if len(call.config.daily.keys() - {channel}) >= _MOST_CHANNELS:
        raise Refusal(f"{_MOST_CHANNELS} channels can have a daily line. Turn one off first.")
    # Try the voice now, since a refusal at the time would reach nobody.
    default = (await call.services.store.settings.config(call.message.space)).within((channel,)).voice
    voice = unquote(call.message.readable(match[3] or ""))
    spoken = await call.services.workers.ask(Speak(replace(call.origin, voice=default), voice=voice, today=True))
    daily = Daily(60 * int(match[1]) + int(match[2]), spoken.path if voice else None, time.time())
    return lambda config: replace(config, daily=config.daily | {channel: daily})


def show_daily(call: Call, config: Config) -> str:
    named = channel_in(call.message, call.get("value", ""))[0] if call.get("key", "").lower() == "daily" else None
    channel = named or call.message.channels[-1]
    shown = "off"
    if daily := config.daily.get(channel):
        shown = f"{daily.minute // 60:02}:{daily.minute % 60:02} UTC, by {daily.voice or 'the default voice'},"
    others = len(config.daily.keys() - {channel})
    where = f"in #{call.message.names.get(named, named)}" if named else "here"
    return f"{shown} {where}" + (f", and on in {counted(others, 'other channel')}" if others else "")
