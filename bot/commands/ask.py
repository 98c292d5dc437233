"""`!ask`, and the answer to any message for Bray that is no command."""

import re

from msgspec.structs import replace

from bot.commands import scene
from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.distress import comfort
from bot.commands.engines import ENGINE, EXPLAIN, SEED
from bot.commands.speak import MAX_PROMPT, TEMP, WORDS, check_length, draw, reply_for, say, style_of
from bot.dispatch.workers import Workers
from bot.memory import Memory
from bot.messages import RepliedTo, Reply
from core.jobs import Origin
from core.jobs.listing import FindVoice, Found
from core.jobs.speak import Speak
from core.lines import Line
from core.store.records import Conversation
from core.store.state import REROLLS

_NAME_AND_COMMA = re.compile(r"(\w[^,，\n]{0,59})[,，]\s*(.*)", re.DOTALL)


async def run(call: Call) -> Reply:
    check_length(text := call.get("text"))
    conversation = await Memory(call.services.store, call.message).read()
    job = Speak(
        _origin(call, await call.origin_with(call.mentioned), conversation),
        text=text,
        voice=call.get("voice"),
        engine=call.get("engine"),
        seed=call.get("seed"),
        style=style_of(call),
        answer=True,
        history=conversation.lines,
        explain=call.get("explain", False),
    )
    return await _converse(call, job)


async def answer(call: Call) -> Reply:
    """Answer in the voice that the message begins with, or that it replies to, or else as `!ask` does."""
    text, conversation = call.get("text", "")[-MAX_PROMPT:], await Memory(call.services.store, call.message).read()
    origin, history = _origin(call, call.origin, conversation), conversation.lines
    found = await voice_addressed(call.services.workers, origin, text)
    if not found and call.message.replied and (replied_to := await call.message.replied()):
        if continued := await scene.continued_by_reply(call, replied_to, text):
            return continued
        origin, found = await _voice_replied_to(call, origin, replied_to)
        if found and found.path.startswith("@"):  # an imitation: nobody else may choose that member's words
            return await say(call, Speak(origin, voice=found.path))
        if found and (line := Line(" ".join(replied_to.text.split()), found.name)) not in history[-1:]:
            history = (*history, line)
    elif found:
        text = found.rest
    return await _converse(
        call, Speak(origin, text=text, voice=found.path if found else "", answer=True, history=history)
    )


async def chatter(call: Call) -> Reply:
    """Return an unprompted line on a message's topic. It is instant, and the message is not remembered."""
    return await say(call, Speak(call.origin, text=call.get("text", "")[-MAX_PROMPT:], voice="", answer=True))


async def voice_addressed(workers: Workers, origin: Origin, text: str) -> Found | None:
    """Return the voice that a text such as "Donkey, why…" begins with, and the rest of the text."""
    if match := _NAME_AND_COMMA.fullmatch(text):
        found = await workers.ask_or_none(FindVoice(origin, match[1]))
        return found and replace(found, rest=match[2])
    return None


def _origin(call: Call, origin: Origin, conversation: Conversation) -> Origin:
    """Return the origin, with the voice that this member has been talking to here as its default."""
    memory = Memory(call.services.store, call.message)
    voice = memory.talk_in(conversation) or call.config.talk.get(memory.place)
    return replace(origin, voice=voice or conversation.members.get(call.message.user) or origin.voice)


async def _voice_replied_to(call: Call, origin: Origin, replied_to: RepliedTo) -> tuple[Origin, Found | None]:
    """Return the voice of a line of Bray's, if it may speak here, and the origin that finds it."""
    name = replied_to.voice
    if replied_to.again and (reroll := await call.services.store.state.get(REROLLS, origin.space, replied_to.again)):
        consenting = await call.origin_with(replace(member, asking=False) for member in reroll.job.origin.members)
        origin, name = replace(origin, members=consenting.members), reroll.job.voice
    return origin, await call.services.workers.ask_or_none(FindVoice(origin, name)) if name else None


async def _converse(call: Call, job: Speak) -> Reply:
    if reply := comfort(call, job.text):
        return reply
    spoken, remark = await draw(call, job)
    # Memory is shared with the transformer, so it holds nothing that was made of real people's messages.
    lines = () if spoken.chat else (Line(spoken.heard), Line(spoken.lines[0], spoken.voice))
    await Memory(call.services.store, call.message).add(lines, voice=None if spoken.imitation else spoken.path)
    return await reply_for(call, job, spoken, remark, call.message.user_name if spoken.imitation else None)


COMMAND = Command(
    name="ask",
    summary="Ask a voice something, and get an answer in character",
    examples=("ask Donkey why are you going to Bremen?", "ask Cat is he right?", "ask and what about you?"),
    run=run,
    arguments=(
        Parameter("voice", "Who answers", completes="voice", slash_only=True),
        Parameter("text", "A question or a remark", required=True),
    ),
    options=(WORDS, TEMP, SEED, ENGINE, EXPLAIN),
    verbatim=True,
    prose=True,
)
