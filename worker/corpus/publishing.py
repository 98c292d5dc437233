"""Publishes a job's change to one corpus: builds the whole model, then swaps it into the catalog."""

from collections.abc import Callable

from core.corpora.catalog import Catalog, Corpus, corpus_name
from core.corpora.events import Forgotten
from core.engines.specs import ENGINES
from core.errors import Refusal
from core.jobs import CANCELLED, Progress
from core.jobs.editing import Rename
from core.limits import MB
from core.store.store import Outcome
from core.text.names import name_key
from worker.corpus.building import Builder
from worker.corpus.ownership import check_may_remove
from worker.corpus.upgrading import upgrade
from worker.runtime.context import Context
from worker.runtime.errors import Unwanted

_REMEMBERED_JOBS = 50


class _AlreadyApplied(Exception):
    pass


class Publisher(Builder):
    def __init__(self, context: Context) -> None:
        super().__init__(context.runtime.store)
        self.context, self.space = context, context.envelope.job.origin.space
        self.remark = ""  # for the reply, if the change deleted the corpus's trained model
        upgrade(self.store, self.space)

    def publish(
        self, name: str, change: Callable[[Catalog], Corpus], *, rebuild: bool = False, forgets: bool = False
    ) -> Corpus:
        """Replace the corpus with what `change` returns, and return it. An empty corpus is removed.

        `change` is called again if the transaction is retried.
        """
        new = Corpus(name)

        def commit(catalog: Catalog) -> Outcome:
            nonlocal new
            self._check_still_wanted(catalog)
            old, size, contents = catalog.get(name), catalog.size, _files_and_channels(catalog)
            new = change(catalog)
            if old:
                check_may_remove(self.context.envelope.job.origin, old, new)
            new = self._with_models(old, new, rebuild)
            self._check_still_wanted(catalog)
            self._swap(catalog, name, old, new)
            if catalog.size > size:
                self.check_quota(catalog.size)
            if not forgets:
                return Outcome(rewrite_aof=bool(old and (old.all_sources - new.all_sources or not new.exists)))
            self.store.erase_requests(self.space)
            digests, channels = (
                tuple(before - after) for before, after in zip(contents, _files_and_channels(catalog), strict=True)
            )
            return Outcome(erasures=[Forgotten(digests, channels, None if new.exists else name)], rewrite_aof=True)

        try:
            self.store.update(self.space, commit)
        except _AlreadyApplied:  # the first run's result was lost, so let the handler report again
            job = self.context.envelope.job
            name = corpus_name(job.new) if isinstance(job, Rename) else name
            return self.store.catalog(self.space).get(name) or Corpus(name)
        return new

    def check_quota(self, size: int) -> None:
        limit = self.context.runtime.setup.limits.max_space_mb
        if size > limit * MB:
            raise Refusal(
                f"That would take this server past its {limit:,} MB of text. "
                "Make room with !forget, or ask the operator to raise BRAY_MAX_SPACE_MB."
            )

    def _with_models(self, old: Corpus | None, new: Corpus, rebuild: bool) -> Corpus:
        if not rebuild and old and (new.sources, new.aliases) == (old.sources, old.aliases):
            return new
        self.context.send(Progress("Building the model", 0.7))
        self.shrinks = old is not None and set(new.sources) < set(old.sources)
        return self.with_rebuilt_models(new, lambda blob: True) if rebuild else self.with_new_model(new)

    def _swap(self, catalog: Catalog, name: str, old: Corpus | None, new: Corpus) -> None:
        if catalog.get(new.name) not in (None, old):
            raise Refusal(f"There is already a corpus called {new.name}. Choose another name.")
        model, key = catalog.trained_models.get(name_key(name)), name_key(new.name)
        catalog.put(name, new)
        if model and new.exists and key not in catalog.trained_models:
            queued = " A new one is queued: see !jobs" if key in catalog.trainings else ""
            self.remark = f"Its {ENGINES[model.engine].label} had seen what is gone, so that went too.{queued}"
        catalog.applied = [*catalog.applied, self.context.envelope.id][-_REMEMBERED_JOBS:]

    def _check_still_wanted(self, catalog: Catalog) -> None:
        id = self.context.envelope.id
        if id in catalog.applied:
            raise _AlreadyApplied
        if self.store.cancelled(id):
            raise Refusal(CANCELLED)
        if not self.store.is_pending(id):
            raise Unwanted


def _files_and_channels(catalog: Catalog) -> tuple[set[str], set[str]]:
    """Return the digests of a catalog's files, and the ids of its channels."""
    return {
        source.file_digest for corpus in catalog.corpora.values() for source in corpus.all_sources
    }, catalog.channel_ids
