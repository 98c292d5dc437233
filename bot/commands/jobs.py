"""`!jobs` and `!cancel`."""

import time
from typing import NamedTuple

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter, Rank
from bot.messages import Reply
from core.engines.specs import ENGINES
from core.errors import Refusal
from core.jobs.training import CancelTraining
from core.text.names import name_key, quoted
from core.text.numbers import span

_NONE = "No jobs are running or waiting."


class _Job(NamedTuple):
    id: str
    label: str  # a verb and a corpus
    began: float
    step: str
    training: bool

    def __str__(self) -> str:
        return f"Job {self.id[:6]}, {self.label}: {self.step} ({span(time.time() - self.began)} so far)"


async def jobs(call: Call) -> Reply:
    return Reply("\n".join(map(str, await _all(call))) or _NONE)


async def cancel(call: Call) -> Reply:
    typed, running = name_key(call.get("job", "")), await _all(call)
    if not running:
        raise Refusal(_NONE)
    named = [job for job in running if name_key(job.label.split()[-1]) == typed]
    chosen = named or [job for job in running if job.id.startswith(typed)]
    if not chosen:
        raise Refusal(f"There is no job {quoted(call.get('job'))}. !jobs lists them.")
    if len(chosen) > 1:
        raise Refusal("\n".join([f"Which one? For example: !cancel {chosen[0].id[:6]}", *map(str, chosen)]))
    (job,) = chosen
    if job.training:
        await call.services.workers.ask(CancelTraining(call.origin, job.id))
    else:
        await call.services.store.jobs.cancel(job.id)
    await call.services.store.durable()
    return Reply(f"Cancelled job {job.id[:6]}, {job.label}.")


async def _all(call: Call) -> list[_Job]:
    store, found = call.services.store, {}
    for change in await store.jobs.pending_changes(call.message.space):
        found[change.id] = _Job(change.id, change.label, change.began, change.step, training=False)
    for corpus, training, status in await store.training.queued(call.message.space):
        spec = ENGINES[training.engine]
        served = await store.jobs.alive(spec.train_queue or spec.queue)
        idle = "Waiting for its turn" if served else f"Waiting for {spec.article} {spec.label} worker"
        found[training.id] = _Job(
            training.id, f"{spec.label} of {corpus}", training.began, status.step if status else idle, training=True
        )
    return list(found.values())


COMMANDS = (
    Command("jobs", "Show the training that is running or waiting", ("jobs",), jobs, rank=Rank.TRAINER),
    Command(
        "cancel",
        "Stop a job",
        ("cancel", "cancel shrek", "cancel 3f9a1c"),
        cancel,
        (Parameter("job", "Its number or corpus, if there are several"),),
        rank=Rank.TRAINER,
    ),
)
