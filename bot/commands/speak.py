"""`!speak`, and the "again" button."""

from msgspec.structs import replace

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.engines import ENGINE, EXPLAIN, SEED, run_voice_job
from bot.commands.parsing import unquote
from bot.messages import Reply
from bot.today import line_of_the_day
from core.engines.specs import ENGINES, MARKOV, TRANSFORMER
from core.errors import Refusal
from core.jobs.speak import Speak, Spoken
from core.store.play_records import Said
from core.store.records import Reroll, RerollOrigin, RerollRequest
from core.store.state import REROLLS
from core.style import SHORT_LINE, Style
from core.text.names import quoted

MAX_PROMPT = 4_000  # characters: the most that a chat message holds
_REMEMBERED_CHANNELS = 5_000
_STYLE = Style()
WORDS = Parameter("words", "The most words in a line", int, 1, 300)
TEMP = Parameter("temp", "0 takes the likeliest words, 1 is usual, more is wilder", float, 0, 10)


async def run(call: Call) -> Reply:
    if call.get("today"):
        return await _today(call)
    engine = call.get("engine", MARKOV.name if call.get("order") else None)
    if engine != MARKOV.name and call.get("order"):
        raise Refusal("--order belongs to the Markov engine. Leave out one or the other.")
    if call.get("count", 1) > (spec := ENGINES[engine or MARKOV.name]).most_lines:
        raise Refusal(f"The {spec.label} takes seconds for a line, so it gives {spec.most_lines} at a time at most.")
    job = Speak(
        await call.origin_with(call.mentioned),
        text=call.get("text", ""),
        voice=call.get("voice"),
        engine=engine,
        style=style_of(call),
        count=call.get("count", 1),
        seed=call.get("seed"),
        explain=call.get("explain", False),
    )
    return await say(call, job, call.message.user_name, call.message.user)


async def _today(call: Call) -> Reply:
    if other := next((name for name in call.values if name not in ("voice", "text", "today")), None):
        raise Refusal(f"The line of the day is the same for everybody, so it takes no --{other}.")
    voice = " ".join(call.get(name) for name in ("voice", "text") if call.get(name))
    origin = await call.origin_with(call.mentioned)
    return await line_of_the_day(call.services, origin, call.config, call.message.channels[-1], unquote(voice))


def style_of(call: Call) -> Style:
    return Style(
        order=call.get("order", _STYLE.order),
        temperature=float(call.get("temp", _STYLE.temperature)),
        words=call.get("words"),
        about=call.get("about", False),
    )


async def again(call: Call) -> Reply:
    reroll = await call.services.store.state.get(REROLLS, call.message.space, call.get("token"))
    if not reroll:
        raise Refusal("That button has expired. Send !speak for a new line.")
    same = reroll.job
    origin = await call.origin_with(same.origin.members)
    job = Speak(origin, text=same.text, voice=same.voice, engine=same.engine, style=same.style, count=same.count)
    return await say(call, job, reroll.asked_by, reroll.user)


async def say(call: Call, job: Speak, asker: str | None = None, user: str | None = None) -> Reply:
    """Run a Speak job and return its reply. `asker` and `user` name the member whose words it may carry."""
    check_length(job.text)
    return await reply_for(call, job, *await draw(call, job), asker, user)


async def reply_for(
    call: Call, job: Speak, spoken: Spoken, remark: str, asker: str | None = None, user: str | None = None
) -> Reply:
    """Return a job's reply, and store what its "again" button needs.

    An answer by the transformer has no button: that would have to keep the conversation for as long as buttons last.
    """
    asked_by = asker if (spoken.prompt or spoken.imitation) and call.public else None
    token = None
    if call.public and job.style.temperature and not (job.answer and spoken.engine == TRANSFORMER.name):
        style = replace(job.style, about=job.style.about or job.answer)
        origin = RerollOrigin(members=job.origin.members if spoken.imitation else ())
        same = RerollRequest(origin, spoken.prompt, spoken.path, job.engine, style, job.count)
        token = await call.services.store.state.put(
            REROLLS, call.message.space, Reroll(same, asked_by, asked_by and user)
        )
    note = f"{_remark(spoken, job)} {remark}"
    return Reply(
        "\n".join(spoken.lines),
        note=note,
        voice=spoken.voice,
        asked_by=asked_by,
        again=token,
        engine=spoken.engine,
        said=said_in(call, job, spoken),
        working=spoken.working,
    )


def said_in(call: Call, job: Speak, spoken: Spoken) -> Said:
    """Return the line for `!card`, which never draws one that is made of real people's messages."""
    personal = spoken.prompt or job.answer
    return Said() if spoken.chat else Said(spoken.lines[-1], spoken.path, call.message.user if personal else None)


def check_length(prompt: str) -> None:
    if len(prompt) > MAX_PROMPT:
        raise Refusal(f"That is more than {MAX_PROMPT:,} characters. Give me the end of it.")


async def draw(call: Call, job: Speak) -> tuple[Spoken, str]:
    """Generate lines that differ from the channel's recent ones. Returns what `run_voice_job` does.

    A job with a seed or a temperature of 0 must be repeatable, so it ignores the recent lines.
    """
    if job.seed is not None or not job.style.temperature:
        return await run_voice_job(call, job, seeded=job.seed is not None, extra_seconds=(job.count - 1) / 4)
    recent, channel = call.services.recent, (call.message.space, call.message.channel)
    spoken, remark = await run_voice_job(
        call, replace(job, recent=recent.get(channel, b"")), extra_seconds=(job.count - 1) / 4
    )
    recent[channel] = spoken.recent
    recent.move_to_end(channel)
    if len(recent) > _REMEMBERED_CHANNELS:
        recent.popitem(last=False)
    return spoken, remark


def _remark(spoken: Spoken, job: Speak) -> str:
    remarks = []
    if spoken.unknown:
        words = list(dict.fromkeys(spoken.unknown))[:3]
        remarks.append(f"{', '.join(map(quoted, words))} {'is' if len(words) == 1 else 'are'} new to {spoken.voice}.")
    if spoken.meant:
        remarks.append(f"Did you mean {spoken.meant}?")
    if spoken.quoted and (job.style.words or SHORT_LINE + 1) > SHORT_LINE:
        remarks.append("This is a quote: there is too little text to say something new. Add more with !train.")
    return " ".join(remarks)


COMMAND = Command(
    name="speak",
    summary="Say a new line in a voice",
    examples=(
        "speak Donkey",
        "speak Donkey I have always",
        "speak Cat turnips --about",
        "speak bremen/ --count 3",
    ),
    run=run,
    arguments=(
        Parameter("voice", "Who speaks", completes="voice", slash_only=True),
        Parameter("text", "Words to begin with"),
    ),
    options=(
        Parameter("about", "Put the words anywhere in the line", bool),
        Parameter("count", "How many lines", int, 1, 20),
        WORDS,
        TEMP,
        Parameter("order", "Words of context: fewer is sillier, more is closer to the source", int, 1, 5),
        SEED,
        ENGINE,
        EXPLAIN,
        Parameter("today", "This channel's line of the day", bool),
    ),
    verbatim=True,
)
