"""Begins, lists and cancels the training of RNNs. `studying` does the training."""

from core.corpora.catalog import FEWEST_WORDS, Catalog, Corpus, Training
from core.errors import Refusal
from core.jobs import Done
from core.jobs.train import Train
from core.jobs.training import CancelTraining, ListTrainings, RunTraining, Trainings
from core.store.training import TrainingQueue
from core.text.names import name_key
from core.text.numbers import counted
from worker.corpus.training_run import _RETRY_SECONDS, _TrainingRun
from worker.runtime.context import Context


def queue_training(job: Train, corpus: Corpus, context: Context) -> str:
    """Return the lesson's id. One already under way on the same text goes on, and is not begun twice."""
    if corpus.all_words < FEWEST_WORDS:
        raise Refusal(
            f"An RNN needs {FEWEST_WORDS:,} words, and {corpus.name} has {corpus.all_words:,}. Add more text first."
        )
    key, chosen = name_key(corpus.name), context.envelope.id

    def change(catalog: Catalog) -> None:
        nonlocal chosen
        latest, running = catalog.require(corpus.name), catalog.trainings.get(key)
        if running and running.seen == latest.fingerprints and job.minutes in (None, running.minutes):
            chosen = running.id
            return
        if not running and len(catalog.trainings) >= (most := context.runtime.setup.max_queued_jobs):
            raise Refusal(f"This server already has {counted(most, 'RNN')} waiting. Try again when !jobs shows fewer.")
        chosen = context.envelope.id
        catalog.trainings[key] = Training.of(latest, job.minutes, chosen)

    context.runtime.store.update(job.origin.space, change)
    return chosen


def list_trainings(job: ListTrainings, context: Context) -> Trainings:
    catalog, scheduler = context.runtime.resolver(job.origin).own.catalog, TrainingQueue(context.runtime.store)
    return Trainings(
        [
            (training.id, catalog.corpora[key].name, training.began, scheduler.status(job.origin.space, training.id))
            for key, training in catalog.trainings.items()
        ]
    )


def cancel_training(job: CancelTraining, context: Context) -> Done:
    def change(catalog: Catalog) -> None:
        catalog.trainings = {key: training for key, training in catalog.trainings.items() if training.id != job.id}

    context.runtime.store.update(job.origin.space, change)
    return Done("")


def run_training(job: RunTraining, context: Context) -> Done:
    scheduler = TrainingQueue(context.runtime.store)
    with scheduler.lock() as space:
        if space:
            scheduler.send_back(space, _RETRY_SECONDS)  # in case its catalog cannot be read, or this kills the worker
            if trainings := context.runtime.store.catalog(space).trainings.values():
                _TrainingRun(
                    context.runtime, scheduler, space, min(trainings, key=lambda training: training.began)
                ).take()
                scheduler.send_back(space)
    return Done("")
