"""Answers to messages that are not commands, and `!scene`, where voices answer each other."""

import random

from msgspec.structs import replace

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.engines import ENGINE, SEED
from bot.commands.speak import MAX_PROMPT, draw, say
from bot.messages import Reply
from core.engines.specs import MARKOV
from core.errors import Refusal
from core.jobs.listing import FindCast, FindVoice
from core.jobs.speak import Speak
from core.store.state import REROLLS

_FEWEST_VOICES, _MOST_VOICES = 2, 4
_TURNS = 6


async def answer(call: Call) -> Reply:
    """Answer in the voice of the replied-to line if it is available in this channel, or else in the default voice."""
    origin, voice = call.origin, ""
    if call.message.replied and (replied_to := await call.message.replied()):
        reroll = (
            await call.services.store.state.get(REROLLS, call.message.space, replied_to.again)
            if replied_to.again
            else None
        )
        if reroll:
            origin = await call.origin_with(replace(member, asking=False) for member in reroll.job.origin.members)
        name = reroll.job.voice if reroll else replied_to.voice
        found = await call.services.workers.ask_or_none(FindVoice(origin, name)) if name else None
        voice = found.path if found else ""
    return await say(call, _answer_to(call.get("text", "")[-MAX_PROMPT:], Speak(origin, voice=voice)))


async def scene(call: Call) -> Reply:
    origin = await call.origin_with(call.mentioned)
    cast = await call.services.workers.ask(FindCast(origin, call.get("voices"), call.get("engine")))
    paths = cast.paths
    if not _FEWEST_VOICES <= len(paths) <= _MOST_VOICES:
        raise Refusal(f"A scene has two to four voices, and that names {len(paths)}. Try: !{COMMAND.examples[0]}")
    seed, rows, last, remark = call.get("seed"), [], "", ""
    seeds, recent = random.Random(seed), b""
    for turn in range(call.get("turns", max(_TURNS, 2 * len(paths)))):
        job = Speak(origin, voice=paths[turn % len(paths)], engine=call.get("engine"))
        # Each turn goes straight to its voice's engine. After one fallback, the Markov model finishes the scene.
        job = replace(job, engine=MARKOV.name) if remark else replace(job, run_on=cast.engines[turn % len(paths)])
        job = replace(job, seed=None if seed is None else seeds.getrandbits(40), recent=recent)
        spoken, new_remark = await draw(call, _answer_to(last, job))
        last, recent, remark = spoken.lines[0], spoken.recent, remark or new_remark
        rows.append(f"{spoken.voice}: {last}")
    imitates = call.public and any(path.startswith("@") for path in paths)
    return Reply("\n".join(rows), note=remark, generated=True, asked_by=call.message.user_name if imitates else None)


def _answer_to(talk: str, job: Speak) -> Speak:
    """Return `job` as an answer to `talk`, unless it imitates a member: nobody else may choose that member's words."""
    return job if not talk or (job.voice or "").startswith("@") else replace(job, text=talk, answer=True)


COMMAND = Command(
    name="scene",
    summary="Have two to four voices talk, each answering the last",
    examples=("scene Donkey Cat", "scene Donkey Dog Cat --turns 9"),
    run=scene,
    arguments=(Parameter("voices", "Two to four voices, one after another", required=True),),
    options=(Parameter("turns", "How many lines", int, 2, 12), SEED, ENGINE),
    verbatim=True,
)
