"""Runs a voice's job on the engine that was asked for, or else on the best one that answers in time."""

import asyncio
import contextlib

from msgspec.structs import replace

from bot.commands.call import Call
from bot.commands.definition import Parameter
from bot.dispatch.workers import WorkerBug
from core.engines.setup import OFF
from core.engines.specs import ENGINES, MARKOV, TRANSFORMER, Spec
from core.errors import NotYet, Refusal
from core.jobs import VoiceJob, VoiceResult

_LOADING_POLL_SECONDS = 0.5
_ENGINE_HELP = "Which model to use; by default, the one that measures better"
VOICE = Parameter("voice", "Whose words to use", completes="voice", slash_only=True)
ENGINE = Parameter("engine", _ENGINE_HELP, choices=tuple(ENGINES))
TOOL_ENGINE = Parameter("engine", _ENGINE_HELP, choices=tuple(name for name, spec in ENGINES.items() if spec.tools))
EXPLAIN = Parameter("explain", "Show the working", bool)
SEED = Parameter("seed", "The same seed gives the same result", int, -(2**53) + 1, 2**53 - 1)


async def run_voice_job[V: VoiceResult](
    call: Call, job: VoiceJob[V], *, seeded: bool = False, extra_seconds: float = 0
) -> tuple[V, str]:
    """Run a voice job. Return its result, and a remark if it came from another engine than the member expects.

    The Markov job goes first: it resolves the voice and its preferred engine, and gives a result to fall back on. A job
    whose `run_on` is already set goes straight to that engine.
    """
    workers, result, engine = call.services.workers, None, job.run_on
    if engine == MARKOV.name:
        result = await workers.ask(job)
        if not result.preferred:
            return result, why_not(job.engine)
        engine = result.preferred
    # An engine's first job loads torch and a model. Wait for that only if the member gave a seed or named an engine.
    spec, patient = ENGINES[engine], seeded or job.engine is not None
    is_off = spec is TRANSFORMER and call.services.settings.model == OFF
    persona = call.config.personas.get(result.path if result else job.voice or "", "")
    try:
        if is_off:
            raise Refusal("The operator has turned the transformer off.")
        seconds = spec.long_wait if patient else spec.wait + extra_seconds
        return await ask_engine(call, replace(job, persona=persona), spec, seconds, patient=patient), ""
    except Refusal as refusal:
        noticed = job.engine is not None if is_off else patient or spec is TRANSFORMER
        remark = f"{str(refusal).removesuffix('.')}, so this is the Markov model." if noticed else ""
    return result or await workers.ask(replace(job, run_on=MARKOV.name)), remark


async def ask_engine[V: VoiceResult](call: Call, job: VoiceJob[V], spec: Spec, seconds: float, *, patient: bool) -> V:
    """Run a job on one engine, or raise a Refusal that says why not. If `patient`, wait while its model loads."""
    why = Refusal(f"No {spec.label} worker answered in time.")
    with contextlib.suppress(TimeoutError, WorkerBug):
        async with asyncio.timeout(seconds):
            while await call.services.workers.available(spec.queue):
                try:
                    return await call.services.workers.ask(replace(job, run_on=spec.name))
                except NotYet as loading:
                    if not patient:
                        raise
                    why = loading
                    await call.show(str(loading))
                    await asyncio.sleep(_LOADING_POLL_SECONDS)
    raise why


def why_not(asked: str | None) -> str:
    """Return a remark on why the Markov model answered, or "" if no other engine was asked for."""
    if not asked or (spec := ENGINES[asked]) is MARKOV:
        return ""
    if spec.train_queue:
        return f"This voice has no {spec.label} yet, so this is the Markov model. An admin can train one: !help train"
    return f"Real people's messages never reach the {spec.label}, so this is the Markov model."
