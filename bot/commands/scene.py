"""`!scene`, where voices answer each other."""

import random
from dataclasses import replace as with_fields

from msgspec.structs import replace

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.distress import comfort
from bot.commands.engines import ENGINE, SEED, why_not
from bot.commands.speak import check_length, draw, said_in
from bot.memory import TURNS, Memory
from bot.messages import RepliedTo, Reply
from core.engines.specs import MARKOV, TRANSFORMER
from core.errors import Refusal
from core.jobs.listing import Cast, FindCast
from core.jobs.speak import Speak
from core.lines import Line
from core.store.play_records import Said
from core.store.records import Conversation, Scene

_FEWEST_VOICES, _MOST_VOICES = 2, 4
_TURNS = 6
_LONGEST_SUBJECT = 200


async def run(call: Call) -> Reply:
    text, subject = call.get("voices", ""), call.get("about", "")
    if len(subject) > _LONGEST_SUBJECT:
        raise Refusal(f"A scene's topic has {_LONGEST_SUBJECT} characters at most.")
    if call.get("more"):
        conversation = await Memory(call.services.store, call.message).read()
        if not conversation.scene:
            raise Refusal(f"There is no scene here to go on with. Try: !{COMMAND.examples[1]}")
        return await _continue(call, conversation, conversation.scene, text)
    origin = await call.origin_with(call.mentioned)
    cast = await call.services.workers.ask(FindCast(origin, text, call.get("engine"), converses=bool(subject)))
    if not _FEWEST_VOICES <= len(cast.paths) <= _MOST_VOICES:
        raise Refusal(f"A scene has two to four voices, and that names {len(cast.paths)}. Try: !{COMMAND.examples[0]}")
    return await _play(call, Speak(origin, engine=call.get("engine"), subject=subject, history=()), cast)


async def continued_by_reply(call: Call, replied_to: RepliedTo, text: str) -> Reply | None:
    """Go on with the scene that a message replies to, or return None if it replies to something else."""
    # On Slack, a reply opens a thread, whose memory is still empty.
    for thread in dict.fromkeys([call.message.thread, None]) if not replied_to.voice else ():
        conversation = await Memory(call.services.store, with_fields(call.message, thread=thread)).read()
        if conversation.scene and replied_to.text.partition(": ")[0] in conversation.scene.names:
            return await _continue(call, conversation, conversation.scene, text)
    return None


async def _continue(call: Call, conversation: Conversation, scene: Scene, text: str) -> Reply:
    check_length(text)
    origin, engine = await call.origin_with(scene.members), call.get("engine", scene.engine)
    voices = " ".join(f'"{path}"' for path in scene.paths)
    cast = await call.services.workers.ask(FindCast(origin, voices, engine, converses=True))
    subject = call.get("about", scene.subject)
    return await _play(call, Speak(origin, text=text, engine=engine, subject=subject, history=conversation.lines), cast)


async def _play(call: Call, first: Speak, cast: Cast) -> Reply:
    """Run the turns, showing each as it comes. `first` has what they share, and the member's own line, if any."""
    if comforting := comfort(call, f"{first.subject} {first.text}"):
        return comforting
    seed, count = call.get("seed"), len(cast.paths)
    seeds, recent, lines, said = random.Random(seed), b"", list(first.history or ()), list[Line]()
    rows, remark, any_chat = list[str](), "", False
    if first.engine and first.engine not in cast.engines:
        remark = why_not(first.engine)
    turns = call.get("turns", max(_TURNS, 2 * count))
    for turn in range(turns):
        path, engine = cast.paths[turn % count], cast.engines[turn % count]
        # Each turn goes straight to its voice's engine. After one fallback, the Markov model finishes the scene.
        engine = MARKOV.name if remark else engine
        job = replace(
            first,
            voice=path,
            text="" if turn else first.text,
            engine=MARKOV.name if engine == MARKOV.name else first.engine,
            run_on=engine,
            seed=None if seed is None else seeds.getrandbits(40),
            recent=recent,
            answer=True,
            history=tuple([*lines, *said][-TURNS:]),
            cue=said[-1].text if said and not first.subject else "",
        )
        if path.startswith("@"):  # an imitation: nobody else may choose that member's words
            job = replace(job, text="", answer=False)
        spoken, new_remark = await draw(call, job)
        recent, remark, any_chat = spoken.recent, remark or new_remark, any_chat or spoken.chat
        said += [Line(spoken.heard), Line(spoken.lines[0], spoken.voice)][not spoken.heard :]
        rows.append(f"{spoken.voice}: {spoken.lines[0]}")
        reply = Reply("\n".join(rows), generated=True, engine=spoken.engine)
        if spoken.engine == TRANSFORMER.name and turn + 1 < turns:
            await call.show(reply)
    paths = (*cast.paths[turns % count :], *cast.paths[: turns % count])
    scene = Scene(paths, tuple(cast.names), first.subject, first.engine, first.origin.members)
    # Memory is shared with the transformer, so it holds nothing that was made of real people's messages.
    await Memory(call.services.store, call.message).add(() if any_chat else said, scene=scene)
    imitates = call.public and any(path.startswith("@") for path in paths)
    last = Said() if any_chat else said_in(call, job, spoken)
    return with_fields(reply, said=last, note=remark, asked_by=call.message.user_name if imitates else None)


COMMAND = Command(
    name="scene",
    summary="Have two to four voices talk, each answering the last",
    examples=("scene Donkey Cat", "scene Dog Cat --about the rent --turns 4", "scene --more I am the landlord"),
    run=run,
    arguments=(Parameter("voices", "Two to four voices, one after another; with --more, a line of your own"),),
    options=(
        Parameter("about", "A topic to keep to", looks="TOPIC", greedy=True),
        Parameter("more", "Go on with the last scene here", bool),
        Parameter("turns", "How many lines", int, 2, 12),
        SEED,
        ENGINE,
    ),
    verbatim=True,
)
