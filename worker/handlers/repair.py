"""Rebuilds a damaged or outdated model from its lines."""

from core.corpora.catalog import Catalog
from core.jobs import Done
from core.jobs.repair import Repair
from worker.corpus.building import Builder
from worker.corpus.upgrading import upgrade
from worker.runtime.context import Context


def repair(job: Repair, context: Context) -> Done:
    def change(catalog: Catalog) -> None:
        for key, corpus in catalog.corpora.items():
            catalog.corpora[key] = builder.with_rebuilt_models(corpus, lambda blob: blob == job.model)
        catalog.replace_damaged(job.model)

    upgrade(context.runtime.store, job.origin.space)
    with Builder(context.runtime.store, shrinks=True) as builder:
        context.runtime.store.update(job.origin.space, change)
    return Done("")
