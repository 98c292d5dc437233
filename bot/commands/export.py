"""`!export`."""

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter, Rank
from bot.messages import File, Reply
from core.jobs.voice_file import WriteVoiceFile
from core.text.numbers import counted


async def run(call: Call) -> Reply:
    written = await call.services.workers.ask(WriteVoiceFile(call.origin, call.get("voice")))
    return Reply(
        f"Here is {written.name}: {counted(written.lines, 'line')}, with any aliases, personas and avatars. "
        "To teach it to another Bray, attach the file to !train",
        files=(File(f"{written.name.replace('.', '')}.bray", written.data),),
    )


COMMAND = Command(
    name="export",
    summary="Save a speaker or a corpus as a file that another server can train",
    examples=("export Donkey", "export bremen"),
    run=run,
    arguments=(Parameter("voice", "A speaker, or a corpus", required=True, completes="voice"),),
    rank=Rank.TRAINER,
)
