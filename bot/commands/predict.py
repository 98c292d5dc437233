"""`!predict`."""

from bot.commands.call import Call, bar
from bot.commands.definition import Command, Parameter
from bot.commands.engines import TOOL_ENGINE, VOICE, run_voice_job
from bot.commands.speak import check_length
from bot.commands.working import METHOD, method_of
from bot.messages import File, Reply
from core.jobs.predict import Guess, Predict, Predicted
from core.jobs.spin import Spun
from core.text.names import quoted


async def run(call: Call) -> Reply:
    method, engine = method_of(call)
    job = Predict(
        call.origin,
        text=call.get("text"),
        voice=call.get("voice"),
        engine=engine,
        method=method,
        tree=call.get("tree", False),
    )
    check_length(job.text)
    found, remark = await run_voice_job(call, job, extra_seconds=2 * job.tree)
    tables = [_table(guesses) for guesses in found.guesses]
    if len(tables) > 1:
        tables = [f"Blank {number}\n{table}" for number, table in enumerate(tables, 1)]
    return Reply(
        "\n\n".join(tables),
        note=f"{unknown_words(found)} {remark}",
        voice=found.voice,
        engine=found.engine,
        asked_by=call.message.user_name if call.public and (found.picture or found.unknown) else None,
        files=(File("tree.png", found.picture),) if found.picture else (),
        working=found.working,
    )


def unknown_words(found: Predicted | Spun) -> str:
    remarks = [f"Did you mean {found.meant}?"] if found.meant else []
    for word, near in list(found.unknown.items())[len(remarks) :]:
        remarks.append(f"{quoted(word)} is new to {found.voice}" + (f": try {' or '.join(near)}." if near else "."))
    return " ".join(remarks)


def _table(guesses: list[Guess]) -> str:
    """Format guesses as a bar chart, scaled to the likeliest word. Bars come first so that they line up in any font."""
    rows = []
    for guess in guesses:
        percent = f"{guess.probability:.1%}" if guess.probability >= 0.001 else "<0.1%"
        rows.append(f"{bar(guess.probability / guesses[0].probability)} {guess.word} {percent}")
    return "\n".join(rows)


COMMAND = Command(
    name="predict",
    summary="Show the likeliest next words, or the words for a ___",
    examples=("predict Donkey I have", "predict on the ___ to Bremen", "predict bremen/ I am --tree"),
    run=run,
    arguments=(VOICE, Parameter("text", "Words to go on from, or with a ___ among them", required=True)),
    options=(Parameter("tree", "Draw the ways that the words may go on", bool), *METHOD, TOOL_ENGINE),
    verbatim=True,
    prose=True,
    strict=True,
)
