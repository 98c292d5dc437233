"""`!jobs` and `!cancel`."""

import time
from typing import NamedTuple

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter, Rank
from bot.messages import Reply
from core.errors import Refusal
from core.jobs import RNN_TRAIN
from core.jobs.lessons import CancelLesson, ListLessons
from core.text.names import name_key, quoted
from core.text.numbers import span

_NONE = "No jobs are running or waiting."


class _Job(NamedTuple):
    id: str
    label: str  # a verb and a corpus
    began: float
    step: str
    lesson: bool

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
    if job.lesson:
        await call.services.workers.ask(CancelLesson(call.place, job.id))
    else:
        await call.services.desk.cancel(job.id)
    await call.services.desk.durable()
    return Reply(f"Cancelled job {job.id[:6]}, {job.label}.")


async def _all(call: Call) -> list[_Job]:
    desk, found = call.services.desk, {}
    for ticket in await desk.tickets(call.message.space):
        found[ticket.id] = _Job(ticket.id, ticket.label, ticket.began, ticket.step, lesson=False)
    if await desk.has_lessons():
        idle = "Waiting for its turn" if await desk.alive(RNN_TRAIN) else "Waiting for an RNN worker"
        for lesson_id, corpus, began, status in (await call.services.workers.ask(ListLessons(call.place))).lessons:
            found[lesson_id] = _Job(lesson_id, f"RNN of {corpus}", began, status.step if status else idle, lesson=True)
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
