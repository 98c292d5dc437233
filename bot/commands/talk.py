"""`!talk`: a voice answers every message, with no command or mention."""

from msgspec.structs import replace

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.last_lines import forget_answer
from bot.memory import Memory
from bot.messages import Reply
from core.errors import Refusal
from core.jobs.listing import FindVoice

_MOST_PLACES = 200
_SKIPPING = "A message that begins with \\ is skipped."


async def run(call: Call) -> Reply:
    memory, everybody = Memory(call.services.store, call.message), call.get("all", False)
    if everybody and (call.message.direct or not await call.is_admin()):
        raise Refusal("--all is for a server's admins. Leave it out, and the voice answers you alone.")
    if call.get("voice").lower() == "off":
        return await _end(call, memory, everybody)
    voice = await call.services.workers.ask(FindVoice(call.origin, call.get("voice")))
    if not everybody:
        await memory.start_talk(voice.path)
        return Reply(f"{voice.name} answers all that you write here, until !talk off or 30 idle minutes. {_SKIPPING}")
    if len(call.config.talk.keys() - {memory.place}) >= _MOST_PLACES:
        raise Refusal(f"Voices answer everybody in {_MOST_PLACES} places already. End one with: !talk off --all")
    await call.configure(lambda config: replace(config, talk=config.talk | {memory.place: voice.path}))
    return Reply(f"{voice.name} answers all that anybody writes here, until !talk off --all. {_SKIPPING}")


async def _end(call: Call, memory: Memory, everybody: bool) -> Reply:
    await memory.end_talk(everybody=everybody)
    await forget_answer(call.services.store, call.message)
    if everybody:
        await call.configure(
            lambda config: replace(config, talk={at: one for at, one in config.talk.items() if at != memory.place})
        )
    elif memory.place in call.config.talk:
        return Reply(
            "I have forgotten the conversation. I still answer everybody here, until an admin sends !talk off --all"
        )
    return Reply("That talk is over, and I have forgotten the conversation here.")


COMMAND = Command(
    name="talk",
    summary="Have a voice answer everything that you write here",
    examples=("talk Donkey", "talk off", "talk Cat --all"),
    run=run,
    arguments=(Parameter("voice", "A voice, or the word off", required=True, completes="voice"),),
    options=(Parameter("all", "Answer everybody here, with no time limit; for admins", bool),),
)
