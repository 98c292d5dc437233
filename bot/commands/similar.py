"""`!similar`."""

import re

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.engines import TOOL_ENGINE, VOICE, run_voice_job
from bot.messages import File, Reply
from core.errors import Refusal
from core.jobs.similar import Nearest, Similar
from core.text.names import quoted

_BEGINS_WITH_SUM = re.compile(r"[\w'’-]+(?:\s*[+−]|\s+[-–—])")
_LONGEST = 400  # characters
_RARE = 5  # a word with fewer uses is rare


async def run(call: Call) -> Reply:
    text, engine = call.get("words"), call.get("engine")
    if len(text) > _LONGEST:
        raise Refusal("That is too long. Give me a word or a few.")
    # A sum's first word is no voice, though a play may have a King.
    voice = call.get("voice", "" if _BEGINS_WITH_SUM.match(text) else None)
    job = Similar(call.origin, text=text, voice=voice, engine=engine, draw=call.get("map", False))
    found, remark = await run_voice_job(call, job)
    answered = [row for row in found.rows if row.uses and row.words]
    remarks = [_why_unanswered(row, found.voice) for row in found.rows if row not in answered]
    if found.meant and found.meant not in found.rows[0].words:
        remarks.insert(1, f"There is a voice called {found.meant}.")
    if found.taken:
        remarks.append(f"I took {quoted(found.taken)} for the voice. To look it up too, put it in quotes.")
    asked_by = call.message.user_name if call.public else None
    if not answered:
        return Reply(" ".join(remarks), ok=False, note=remark, asked_by=asked_by)
    if rare := [quoted(row.word) for row in answered if row.uses < _RARE]:
        remarks.append(f"{', '.join(rare)} {'is' if len(rare) == 1 else 'are'} rare here, so this is a guess.")
    return Reply(
        "\n".join(f"{row.word} ≈ {', '.join(row.words)}" for row in answered),
        note=" ".join([*remarks, remark]),
        voice=found.voice,
        engine=found.engine,
        asked_by=asked_by,
        files=(File("map.png", found.picture),) if found.picture else (),
    )


def _why_unanswered(row: Nearest, voice: str) -> str:
    if row.uses:
        return f"{voice} has too little text to tell what {quoted(row.word)} is like."
    hint = f" Did you mean {' or '.join(row.words)}?" if row.words else ""
    return f"{quoted(row.word)} is new to {voice}.{hint}"


COMMAND = Command(
    name="similar",
    summary="List the words that a corpus uses most like a word",
    examples=(
        "similar night",
        "similar Donkey turnips",
        "similar king - man + woman",
        "similar bremen/ night turnips --map",
    ),
    run=run,
    arguments=(VOICE, Parameter("words", "A word, a few, or a sum of them", required=True)),
    options=(
        Parameter("map", "Draw them, nearer as they are more alike", bool),
        TOOL_ENGINE,
    ),
    verbatim=True,
)
