"""Follows the training of an RNN to its end, in the one message that `!train` began."""

import asyncio
from dataclasses import replace

from bot.commands.call import Call, bar
from bot.commands.stats import rnn_report
from bot.messages import Reply
from core.jobs import RNN_TRAIN
from core.jobs.stats import GetStats
from core.jobs.training import ListTrainings, TrainingStatus

_POLL_SECONDS = 0.5
_OVER = "The RNN's training is over: it was cancelled or replaced, or its corpus is private to another channel."
_ASLEEP = "No RNN worker is running, so the training waits for one. The Markov model speaks meanwhile"


async def follow(call: Call, training_id: str, corpus: str, report: Reply) -> Reply:
    services = call.services
    while True:
        trainings = (await services.workers.ask(ListTrainings(call.origin))).trainings
        if not (mine := [training for training in trainings if training[0] == training_id]):
            break
        _, corpus, _, status = mine[0]
        if not (status or await services.workers.available(RNN_TRAIN)):
            if not call.public:  # a script must not hang on it
                return replace(report, text=f"{report.text}\n{_ASLEEP}. To look again: !jobs")
            status = TrainingStatus(_ASLEEP)
        status = status or TrainingStatus("The RNN is waiting for its turn")
        await call.show(
            f"{report.text}\n{bar(status.done)} {status.step}" if call.public else f"{bar(status.done)} {status.step}"
        )
        await asyncio.sleep(_POLL_SECONDS)
    status = await services.store.status(training_id)
    if status and status.failed:
        return Reply(f"{report.text}\nThe RNN was not trained. {status.step}", ok=False)
    stats = await services.workers.ask_or_none(GetStats(call.origin, f"{corpus}/"))
    if not (stats and stats.rnn and stats.rnn.id == training_id):
        return Reply(
            f"{report.text}\n{_OVER}",
            ok=False,
        )
    finish = await rnn_report(call, stats)
    return replace(finish, text=f"{report.text}\n{finish.text}")
