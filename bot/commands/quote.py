"""`!quote`."""

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.engines import SEED, VOICE
from bot.commands.speak import check_length
from bot.messages import Reply
from bot.rounds import Game
from core.jobs.quote import Quote
from core.store.play_records import Said


async def run(call: Call) -> Reply:
    check_length(words := call.get("words", ""))
    rounds = await Game.at(call.services.store, call.message).all_rounds()
    job = Quote(
        call.origin,
        text=words,
        voice=call.get("voice"),
        seed=call.get("seed"),
        count=call.get("count", 1),
        withheld=tuple(one.question.line for one in rounds.values()),
    )
    found = (await call.services.workers.ask(job)).found
    one_speaker = len({one.speaker for one in found}) == 1
    sources: dict[str, list[str]] = {}  # the lines' numbers, by file
    for one in found:
        sources.setdefault(one.source, []).append(str(one.number))
    where = "; ".join(f"{file}, line{'s' * (len(lines) > 1)} {', '.join(lines)}" for file, lines in sources.items())
    fewer = " I found no more." if len(found) < job.count else ""
    return Reply(
        "\n".join(one.text if one_speaker else f"{one.speaker}: {one.text}" for one in found),
        note=f"From {where}.{fewer}",
        voice=found[0].speaker if one_speaker else None,
        generated=True,
        said=Said(found[-1].text, found[-1].path),
    )


COMMAND = Command(
    name="quote",
    summary="Give a real line, and where it is from",
    examples=("quote Donkey", "quote Cat lives", "quote bremen/ --count 3"),
    run=run,
    arguments=(VOICE, Parameter("words", "Words that the line must have")),
    options=(Parameter("count", "How many lines", int, 1, 20), SEED),
    verbatim=True,
)
