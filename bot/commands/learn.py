"""`!learn`."""

import time

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter, Rank
from bot.commands.mentions import channel_in
from bot.commands.parsing import unquote
from bot.gate import prepare
from bot.learning.history import HistoryReader
from bot.messages import Reply
from core.corpora.channels import Channel, ChannelInfo
from core.errors import Refusal
from core.jobs.learn import Learn
from core.jobs.listing import ListChannels
from core.text.numbers import counted

OFF = (
    "Learning from channels is off. Discord's Developer Policy forbids training models on message content without "
    "Discord's express permission. Slack's forbids training large language models on its data, and requires consent. "
    "An operator who may do it sets BRAY_LEARN_FROM_CHAT and BRAY_ENCRYPTION_KEY. Files need neither: !help train"
)
_ANNOUNCEMENT = (
    "{admin_has} asked me to learn from this channel: its history, its threads, and new messages. I make new "
    "lines from them, to be heard {where}, and imitate nobody by name without their say. To be left out: "
    "!privacy optout. To also remove what I have: !privacy erase. More: !privacy"
)
_PRIVATE = "It speaks only in that channel, and in those whose readers can all read it."


async def run(call: Call) -> Reply:
    if not call.get("switch"):
        return Reply(await _listing(call))
    on, space = call.get("switch") == "on", call.message.space
    if on and not call.services.settings.learn_from_chat:
        raise Refusal(OFF)
    named, corpus = channel_in(call.message, call.get("where", ""))
    id, source = named or call.message.channels[-1], call.services.channel_source(space)
    if on:
        await source.check(space, id)
    info = await source.channel_info(space, id) or ChannelInfo(id, id, private=True)
    asked = time.time()
    learning = await call.change(Learn(call.origin, call.message.readable(unquote(corpus)), info, on, on))
    here = id in call.message.channels
    name = learning.corpus if here or not info.private else "its corpus"  # the name may reveal a private channel
    if not on:
        return Reply(f"I have stopped learning there, and keep what I have. To remove that too: !forget {name}")
    announcement = _ANNOUNCEMENT.format(
        admin_has=f"{call.message.user_name} has" if call.public else "You have",
        where="only where every reader can also read this channel" if info.private else "in other channels too",
    )
    if learning.began:
        await call.services.store.catch_up.note_heard(space, id, asked)  # what was written while it was off stays out
        try:
            await source.announce(
                space, id, prepare(Reply(call.config.with_prefix(announcement)), source.dialect, call.config)
            )
        except Exception:
            await call.change(Learn(call.origin, "", info, following=False, reading=False))
            raise
    async with call.services.pending_change(space, f"learn {name}") as pending:
        await HistoryReader(call.services, source, space, id, pending).read(call.show)
    channel = await call.services.store.events.channel(space, id)
    if not channel:
        raise Refusal("That channel's corpus was removed while I read it.")
    rows = [] if call.public or not learning.began else [announcement]
    rows.append(f"Learning into {name}: {_state(channel)}.")
    rows.append(_PRIVATE if info.private else f"Try: !speak {name}")
    return Reply("\n".join(rows))


async def _listing(call: Call) -> str:
    channels = (await call.services.workers.ask(ListChannels(call.origin))).channels
    rows = [f"#{one.info.name} into {corpus}: {counted(one.lines, 'line')}, {_state(one)}." for corpus, one in channels]
    last = "To learn this channel: !learn on" if call.services.settings.learn_from_chat else OFF
    return "\n".join([*rows, last] if rows else ["I learn from no channel that can be seen from here.", last])


def _state(channel: Channel) -> str:
    if not channel.following:
        return "stopped"
    if channel.full:
        return "out of room. Make some with !forget or !config retention, then send !learn on"
    if channel.bookmark is None:
        return "the history is read, and I follow new messages"
    return "reading the history" if channel.reading else "I follow new messages. To go on with the history: !learn on"


COMMAND = Command(
    name="learn",
    summary="Learn from a channel, its history included; or list those that are learned",
    examples=("learn on", "learn on #general chat", "learn off", "learn"),
    run=run,
    arguments=(
        Parameter("switch", "On or off", choices=("on", "off")),
        Parameter("where", "A channel, if not this one, and a name for the corpus, if not the channel's"),
    ),
    rank=Rank.ADMIN,
    takes_ids=True,
    verbatim=True,
)
