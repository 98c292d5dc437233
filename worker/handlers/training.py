"""The jobs that run and cancel the training of a model."""

from core.corpora.catalog import Catalog
from core.jobs import Done
from core.jobs.training import CancelTraining, RunTraining
from core.store.training import TrainingQueue
from worker.runtime.context import Context
lazy from worker.corpus.training_run import TrainingRun  # it loads matplotlib, which cancelling does not need

_RETRY_SECONDS = 5


def run_training(job: RunTraining, context: Context) -> Done:
    queue = TrainingQueue(context.runtime.store)
    with queue.lock() as space:
        if space:
            queue.postpone(space, _RETRY_SECONDS)  # in case its catalog cannot be read, or this kills the worker
            trainings = [
                one for one in context.runtime.store.catalog(space).trainings.values() if one.engine == job.engine
            ]
            if trainings:
                TrainingRun(context.runtime, queue, space, min(trainings, key=lambda one: one.began)).run()
                queue.postpone(space)
    return Done("")


def cancel_training(job: CancelTraining, context: Context) -> Done:
    def change(catalog: Catalog) -> None:
        catalog.trainings = {key: training for key, training in catalog.trainings.items() if training.id != job.id}

    context.runtime.store.update(job.origin.space, change)
    return Done("")
