"""Rebuilds a damaged or outdated model from its lines."""

from core.corpora.catalog import Catalog
from core.jobs import Done
from core.jobs.changes import Repair
from worker.changing.building import Builder
from worker.changing.upgrading import upgrade
from worker.context import Context


def repair(job: Repair, context: Context) -> Done:
    def change(catalog: Catalog) -> None:
        for key, corpus in catalog.corpora.items():
            catalog.corpora[key] = builder.remodelled(corpus, lambda blob: blob == job.model)
            if (lesson := catalog.lessons.get(key)) and job.model in (lesson.model, lesson.checkpoint):
                catalog.restart_lesson(key)
            if (rnn := catalog.rnns.get(key)) and job.model in (rnn.weights, rnn.picture):
                catalog.retire_rnn(key)

    upgrade(context.shop.store, job.place.space)
    with Builder(context.shop.store, shrinks=True) as builder:
        context.shop.store.update(job.place.space, change)
    return Done("")
