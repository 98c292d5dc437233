"""`!card`."""

from msgspec.structs import replace

from bot.commands.avatars import avatar_of
from bot.commands.call import Call
from bot.commands.definition import Command
from bot.gate import safe
from bot.last_lines import last_line
from bot.messages import File, RepliedTo, Reply
from core.errors import Refusal
from core.jobs.card import Attribute, DrawCard
from core.store.state import REROLLS

_LONGEST = 2000  # characters
_HOW = "Reply to one of my lines with !card"


async def run(call: Call) -> Reply:
    job = await _line(call)
    if len(job.text) > _LONGEST:
        raise Refusal(f"A card holds {_LONGEST:,} characters at most. Pick a shorter line.")
    by = await call.services.workers.ask(job)
    # The gate cannot read a picture, so its words pass first.
    shown = replace(by, name=safe(by.name, call.config), corpus=safe(by.corpus, call.config))
    text = safe(job.text, call.config, keep_names=False)
    picture = await call.services.workers.ask(DrawCard(call.origin, text, shown, await avatar_of(call, by.name)))
    note = f"A real line, from {by.corpus}." if by.real else "Made up by Bray."
    return Reply(job.text, note=note, voice=by.name, files=(File("card.png", picture.png),))


async def _line(call: Call) -> Attribute:
    """Return the job that attributes the line which the member means."""
    message, last = call.message, await last_line(call.services.store, call.message)
    # In a Slack thread every message replies to the first, so there a later line is the one that is meant.
    if message.replied and not (message.thread and last):
        if not (replied_to := await message.replied()) or not replied_to.own:
            raise Refusal(f"I draw only my own lines. {_HOW}")
        return await _line_in(call, replied_to)
    if not last:
        raise Refusal(f"I have said no line here lately. {_HOW}, or send !speak first.")
    if not last.path:
        raise Refusal("My last line here was made of real people's messages, and I make no cards of those.")
    if not last.text:
        raise Refusal(f"I did not keep my last line here. {_HOW}")
    return Attribute(call.origin, last.text, last.path)


async def _line_in(call: Call, post: RepliedTo) -> Attribute:
    """Of a post with several lines, such as a scene, take the last."""
    *earlier, text = post.text.split("\n")
    reroll = await call.services.store.state.get(REROLLS, call.message.space, post.again) if post.again else None
    name = post.voice
    if not name:
        name, _, text = text.partition(": ")
    if not text.strip() or (earlier and post.voice and not post.again):
        raise Refusal(f"That post is no single line. {_HOW}")
    path = reroll.job.voice or "" if reroll else ""
    return Attribute(call.origin, " ".join(text.split()), "" if path.startswith("@") else path, name)


COMMAND = Command("card", "Draw my last line, or the one that you reply to, as a picture", ("card",), run)
