"""Has a voice perform with the engine that was asked for, or else the best that answers in time."""

import asyncio

from msgspec.structs import replace

from bot.commands.call import Call
from bot.commands.definition import Parameter
from bot.dispatch.workers import WorkerBug
from core.jobs import RNN_SPEAK, VoiceJob, VoiceResult

VOICE = Parameter("voice", "Whose words to use", completes="voice", slash_only=True)
ENGINE = Parameter("engine", "Which model to use; by default, the one that measures better", choices=("markov", "rnn"))
SEED = Parameter("seed", "The same seed gives the same result", int, -(2**53) + 1, 2**53 - 1)
_RNN_SECONDS, _COLD_RNN_SECONDS = 1.75, 30


async def perform[V: VoiceResult](
    call: Call, job: VoiceJob[V], *, seeded: bool = False, extra_seconds: float = 0
) -> tuple[V, str]:
    """Return the result, and a remark if the engine is not the one expected.

    An RNN's first job means loading torch and the network. Only those who would notice another engine wait for that.
    """
    result, noticed = await call.services.workers.ask(job), seeded or job.engine is not None
    if result.ask_rnn:
        if by_rnn := await ask_rnn(call, job, _COLD_RNN_SECONDS if noticed else _RNN_SECONDS + extra_seconds):
            return by_rnn, ""
        return result, "No RNN worker answered in time, so this is the Markov model." if noticed else ""
    if job.engine == "rnn":
        return result, "This voice has no RNN yet, so this is the Markov model. An admin can train one: !help train"
    return result, ""


async def ask_rnn[V: VoiceResult](call: Call, job: VoiceJob[V], seconds: float = _COLD_RNN_SECONDS) -> V | None:
    workers = call.services.workers
    if not await workers.available(RNN_SPEAK):
        return None
    try:
        async with asyncio.timeout(seconds):
            return await workers.ask_or_none(replace(job, by_rnn=True))
    except TimeoutError, WorkerBug:
        return None
