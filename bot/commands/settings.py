"""Each setting of a space, with how its value is shown and parsed."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from bot.commands.avatars import set_avatar, with_avatars
from bot.commands.call import Call
from bot.commands.daily import read_daily, show_daily
from bot.commands.definition import Rank
from bot.commands.mentions import channel_in
from bot.commands.parsing import unquote
from bot.messages import MENTION
from core.config import Config
from core.errors import Refusal
from core.jobs.listing import FindVoice
from core.text.content import LEVELS
from core.text.names import did_you_mean, quoted
from core.text.numbers import counted

Edit = Callable[[Config], Config]
_RESET = ("default", "reset", "none", "off")
MOST_ENTRIES = 200
_LONGEST_PERSONA = 1000


@dataclass(frozen=True)
class Setting:
    help: str
    example: str
    show: Callable[[Call, Config], str]
    read: Callable[[Call, str], Awaitable[Edit]]
    field: str = ""  # of `Config`, if it is not named like the setting


def setting_to(**fields: Any) -> Edit:
    return lambda config: replace(config, **fields)


async def _prefix(call: Call, value: str) -> Edit:
    prefix = unquote(value)
    if not re.fullmatch(r"[^\s<@#]{0,4}[^\s\w<@#]", prefix) or prefix[0] == "/":
        raise Refusal(
            "A prefix is up to five characters ending in a mark, like ? or b! but without < @ # or a first /."
        )
    return setting_to(prefix=prefix)


async def _voice(call: Call, value: str) -> Edit:
    if value.lower() in _RESET:
        return setting_to(voice=None)
    return setting_to(voice=(await call.services.workers.ask(FindVoice(call.origin, unquote(value)))).path)


def _ids(field: str, sigil: str, what: str) -> Callable[[Call, str], Awaitable[Edit]]:
    async def read(call: Call, value: str) -> Edit:
        chosen = {}
        for word in [] if value.lower() in (*_RESET, "all") else value.replace(",", " ").replace("><", "> <").split():
            mention = MENTION.fullmatch(word)
            if mention and mention[1] == "@&" and call.message.space.startswith("slack:"):
                raise Refusal("I cannot see who is in a Slack user group. Name its members one by one.")
            if mention and mention[1][0] == sigil:
                chosen[mention[2]] = sigil + call.message.names.get(mention[2], mention[2])
            elif re.fullmatch(r"\d+|[A-Z][A-Z\d]*\d[A-Z\d]*", word) or (call.message.open_path and not mention):
                chosen[word.lstrip(sigil)] = word  # an id; in the terminal, names are ids
            else:
                raise Refusal(
                    f"{quoted(call.message.readable(word))} is no {what}. Type {sigil} and pick one, or give its id."
                )
        return setting_to(**{field: chosen})

    return read


async def _cooldown(call: Call, value: str) -> Edit:
    match = re.fullmatch(
        r"(\d{1,4}(?:[.,]\d+)?) ?(?:s|sec|seconds?)?", "0" if value.lower() in ("off", "none") else value
    )
    if not match or (seconds := float(match[1].replace(",", "."))) > 3600:
        raise Refusal("The cooldown is a number of seconds from 0 to 3600. Try: !config cooldown 5")
    return setting_to(cooldown=seconds)


async def _avatar(call: Call, value: str) -> Edit:
    await set_avatar(call, value)
    return setting_to()


async def _disabled(call: Call, value: str) -> Edit:
    from bot.commands import COMMANDS  # imported late: that package imports this module

    allowed = [name for name, one in COMMANDS.items() if one.rank == Rank.MEMBER and not one.always_available]
    words = [] if value.lower() in _RESET else value.lower().replace(",", " ").split()
    names = [word.removeprefix(call.config.prefix).lstrip("!/") for word in words]
    if wrong := next((name for name in names if name not in allowed), None):
        hint = did_you_mean(wrong, allowed, f"Those are: {', '.join(allowed)}.")
        raise Refusal(f"{quoted(wrong)} is no command that can be turned off for members. {hint}")
    return setting_to(disabled=tuple(dict.fromkeys(names)))


async def _slurs(call: Call, value: str) -> Edit:
    allowed = {"allow": True, "allowed": True, "block": False, "blocked": False}.get(value.lower())
    if allowed is None:
        raise Refusal("Say allow or block. Try: !config slurs block")
    return setting_to(slurs=allowed)


async def _content(call: Call, value: str) -> Edit:
    if value.lower() not in LEVELS:
        raise Refusal("Say clean, normal or raw. Try: !config content clean")
    return setting_to(content=value.lower())


async def _names(call: Call, value: str) -> Edit:
    if value.lower() not in ("on", "off"):
        raise Refusal("Say on or off. Try: !config names on")
    return setting_to(names=value.lower() == "on")


async def _persona(call: Call, value: str) -> Edit:
    voice = await call.services.workers.ask(FindVoice(call.origin, call.message.readable(value), leading=True))
    if not voice.rest:
        persona = call.config.personas.get(voice.path)
        now = f"{voice.name}'s persona is: {persona}" if persona else f"{voice.name} has no persona."
        raise Refusal(f"Give a description after the name, or the word none. {now}")
    if voice.rest.lower() in _RESET:
        return lambda config: replace(
            config, personas={at: one for at, one in config.personas.items() if at != voice.path}
        )
    if len(voice.rest) > _LONGEST_PERSONA:
        raise Refusal(f"A persona has {_LONGEST_PERSONA:,} characters at most, and that has {len(voice.rest):,}.")
    if len(call.config.personas.keys() - {voice.path}) >= MOST_ENTRIES:
        raise Refusal(f"A server can have {MOST_ENTRIES} personas. Remove one first.")
    return lambda config: replace(config, personas=config.personas | {voice.path: voice.rest})


async def _chatter(call: Call, value: str) -> Edit:
    named, typed = channel_in(call.message, value)
    match = re.fullmatch(r"(\d{0,3}[.,]?\d{1,6}) ?%?", "0" if typed.lower() in _RESET else typed)
    if not match or (chance := float(match[1].replace(",", "."))) > 100:
        raise Refusal("The chance is a percentage from 0 to 100. Try: !config chatter 0.5")
    channel = named or call.message.channels[-1]
    return lambda config: replace(
        config, chatter={id: one for id, one in {**config.chatter, channel: chance}.items() if one}
    )


def _chances(call: Call, config: Config) -> str:
    named = channel_in(call.message, call.get("value", ""))[0] if call.get("key", "").lower() == "chatter" else None
    channel = named or call.message.channels[-1]
    others = len(config.chatter.keys() - {channel})
    chance = f"{config.chatter[channel]:g}%" if channel in config.chatter else "off"
    return f"{chance} {'there' if named else 'here'}" + (
        f", and on in {counted(others, 'other channel')}" if others else ""
    )


async def _retention(call: Call, value: str) -> Edit:
    if value.lower() in (*_RESET, "forever"):
        return setting_to(retention=None)
    if not (match := re.fullmatch(r"([1-9]\d{0,4}) ?(?:d|days?)?", value.lower())):
        raise Refusal("The retention is a whole number of days, or the word forever. Try: !config retention 90")
    return setting_to(retention=int(match[1]))


def _days(call: Call, config: Config) -> str:
    days = config.retention_within(call.services.settings.retention_days)
    return counted(days, "day") if days else "until they are removed"


SETTINGS = {
    "prefix": Setting("What commands begin with", "?", lambda call, config: config.prefix, _prefix),
    "voice": Setting(
        "Who speaks when nobody is named",
        "Donkey",
        lambda call, config: config.voice or "the corpus trained last",
        _voice,
    ),
    "trainers": Setting(
        "Roles and members who may train and look after corpora",
        "@Librarians",
        lambda call, config: ", ".join(config.trainers.values()) or "admins only",
        _ids("trainers", "@", "role or member"),
    ),
    "channels": Setting(
        "Where members can use Bray",
        "#bots #general",
        lambda call, config: ", ".join(config.channels.values()) or "all",
        _ids("channels", "#", "channel"),
    ),
    "cooldown": Setting(
        "Seconds before a member can repeat a command",
        "5",
        lambda call, config: f"{config.cooldown_or(call.services.settings.cooldown_seconds):g} s",
        _cooldown,
    ),
    "chatter": Setting(
        "The chance, in percent, that a message in a channel gets a line unasked", "#general 0.5", _chances, _chatter
    ),
    "retention": Setting("Days that a learned channel's messages are kept", "90", _days, _retention),
    "avatars": Setting(
        "The picture beside a voice",
        "Donkey (and attach a picture, or give its https address)",
        lambda call, config: ", ".join(sorted(with_avatars(config))) or "none",
        _avatar,
    ),
    "daily": Setting(
        "When a channel gets the line of the day, in UTC", "#general 09:00 Donkey", show_daily, read_daily
    ),
    "disabled": Setting(
        "Commands for which members get silence",
        "#class game quote",
        lambda call, config: ", ".join(config.disabled) or "none",
        _disabled,
    ),
    "persona": Setting(
        "A description of a voice, which the transformer plays",
        "Cat A vain, damp aristocrat",
        lambda call, config: ", ".join(config.personas) or "none",
        _persona,
        "personas",
    ),
    "names": Setting(
        "Whether a name and a comma are answered without a mention",
        "#stable on",
        lambda call, config: "on" if config.names else "off",
        _names,
    ),
    "content": Setting(
        "normal drops lines that abuse a group or endanger somebody; clean also swearing and sex; raw nothing",
        "#class clean",
        lambda call, config: config.content,
        _content,
    ),
    "slurs": Setting(
        "Whether slurs may be said",
        "allow",
        lambda call, config: "allowed" if config.slurs else "blocked",
        _slurs,
    ),
}
