"""`!block`, `!unblock`, `!mute` and `!unmute`."""

import time
from functools import partial

from msgspec.structs import replace

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter, Rank
from bot.messages import File, Reply
from core.config import Config
from core.errors import Refusal
from core.text.names import name_key
from core.text.numbers import counted

_MOST_PHRASES, _LONGEST_PHRASE = 300, 100


async def block(call: Call) -> Reply:
    phrase, blocked = " ".join(call.get("phrase", "").split()), call.config.blocked
    if not phrase:
        if not blocked:
            raise Refusal("Nothing is blocked. Try: !block turnip")
        listed = File("blocked.txt", "\n".join([*blocked, ""]).encode())
        return Reply(f"I have {counted(len(blocked), 'phrase')} blocked.", files=(listed,), confidential=True)
    if len(phrase) > _LONGEST_PHRASE:
        raise Refusal(f"A blocked phrase has at most {_LONGEST_PHRASE} characters. Block its most telling part.")
    if phrase.isascii() and not any(map(str.isalnum, phrase)):
        raise Refusal("Punctuation alone cannot be blocked. Give me a word, a phrase or an emoji.")

    def change(config: Config) -> Config:
        others = _without(phrase, config)
        if len(others) >= _MOST_PHRASES:
            raise Refusal(f"A server can block {_MOST_PHRASES} phrases. Make room with !unblock")
        return replace(config, blocked=(*others, phrase))

    await call.configure(change)
    return Reply("Blocked. I will not say that, in any case or punctuation. For the list: !block")


async def unblock(call: Call) -> Reply:
    if _without(call.get("phrase"), call.config) == call.config.blocked:
        raise Refusal("That is not blocked. For the list: !block")
    await call.configure(lambda config: replace(config, blocked=_without(call.get("phrase"), config)))
    return Reply("Unblocked.")


async def mute(call: Call) -> Reply:
    minutes, where = call.get("minutes"), call.message.channel if call.get("here") else ""
    until = time.time() + 60 * minutes if minutes else None
    await call.configure(lambda config: replace(config, muted={**config.muted, where: until}))
    how_long = f"for {minutes:g} min" if minutes else "until an admin sends !unmute"
    return Reply(f"I will keep quiet {'here' if where else 'in every channel'} {how_long}")


async def unmute(call: Call) -> Reply:
    await call.configure(lambda config: replace(config, muted={}))
    return Reply("I can talk again, in every channel.")


def _without(phrase: str, config: Config) -> tuple[str, ...]:
    return tuple(one for one in config.blocked if name_key(one) != name_key(phrase))


_for_admins = partial(Command, rank=Rank.ADMIN, private=True)

COMMANDS = (
    _for_admins(
        "block",
        "Never say a phrase; or list those that are blocked",
        ("block turnip", "block"),
        block,
        (Parameter("phrase", "A word or a phrase"),),
    ),
    _for_admins(
        "unblock",
        "Allow a blocked phrase again",
        ("unblock turnip",),
        unblock,
        (Parameter("phrase", "The blocked phrase", required=True),),
    ),
    _for_admins(
        "mute",
        "Keep quiet, for a time or until unmuted",
        ("mute", "mute 30", "mute 30 --here"),
        mute,
        (Parameter("minutes", "For how many minutes", float, 0.01, 525_600),),
        (Parameter("here", "In this channel only", bool),),
    ),
    _for_admins("unmute", "Talk again", ("unmute",), unmute),
)
