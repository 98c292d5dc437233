"""Shows a model's training progress until it ends, by editing the reply to `!train`."""

import asyncio
from dataclasses import replace

from bot.commands.call import Call, bar
from bot.commands.stats import training_report
from bot.messages import Reply
from core.engines.specs import Spec
from core.jobs.stats import GetStats, Stats
from core.store.outages import with_retries
from core.store.training import TrainingStatus

_POLL_SECONDS = 0.5


async def follow(call: Call, engine: Spec, training_id: str, corpus: str, report: Reply) -> Reply:
    """Show a training's progress, polled from Redis, until it ends. Return `report` with the outcome added."""
    services, label = call.services, engine.label
    no_worker = f"No {label} worker is running, so the training waits for one. The Markov model speaks meanwhile"
    while True:
        queued = await with_retries(lambda: services.store.training.queued(call.message.space))
        if not (mine := next((one for one in queued if one.training.id == training_id), None)):
            break
        corpus, status = mine.corpus, mine.status
        if not (status or await services.workers.available(engine.train_queue or engine.queue)):
            if not call.public:  # a script must not hang while it waits for a worker
                return replace(report, text=f"{report.text}\n{no_worker}. To look again: !jobs")
            status = TrainingStatus(no_worker)
        status = status or TrainingStatus(f"The {label} is waiting for its turn")
        progress = f"{bar(status.done)} {status.step}"
        await call.show(f"{report.text}\n{progress}" if call.public else progress)
        await asyncio.sleep(_POLL_SECONDS)
    status = await services.store.training.status(training_id)
    if status and status.failed:
        return Reply(f"{report.text}\nThe {label} was not trained. {status.step}", ok=False)
    stats = await services.workers.ask_or_none(GetStats(call.origin, f"{corpus}/"))
    if not (isinstance(stats, Stats) and stats.trained and stats.trained.id == training_id):
        why = "it was cancelled or replaced, or its corpus is private to another channel"
        return Reply(f"{report.text}\nThe {label}'s training is over: {why}.", ok=False)
    finish = await training_report(call, stats, engine)
    return replace(finish, text=f"{report.text}\n{finish.text}")
