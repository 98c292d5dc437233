"""The job that replaces a space with its copy from a backup, minus everything that has been erased since."""

import contextlib
import secrets
import time

import msgspec
from msgspec.structs import replace

from core.corpora.catalog import Catalog
from core.corpora.events import Erased, Event, Expired, MessagesAdded, Removal, Wiped
from core.corpora.members import Consent
from core.errors import Refusal
from core.jobs import CANCELLED
from core.jobs.restore import Restore, Restored
from core.restrictions import stricter
from core.store import state
from core.store.backups.restoration import Restoration
from core.store.codec import Damaged
from core.store.events import EventQueue
from core.store.snapshot import SpaceData
from worker.corpus.building import Builder
from worker.corpus.event_applier import EventApplier
from worker.corpus.removal import with_sources
from worker.runtime.context import Context

_DAY = 24 * 3600
_PAUSE_SECONDS = 0.02


class _Wiped(Exception):
    """The space was wiped after the backup, or its wipe is overdue."""


def restore(job: Restore, context: Context) -> Restored:
    store, space = context.runtime.store, job.origin.space
    with contextlib.suppress(Damaged):
        if context.envelope.id in store.catalog(space).applied:  # by a worker that died before reporting
            return Restored()
    event_queue = EventQueue(store)
    while True:
        # The lock holds back a busy channel's new lines, which would restart this transaction every second.
        with event_queue.lock(space) as locked, Builder(store, shrinks=True) as builder:
            if locked:
                merger = _Merger(store.read(job.space_data), context, builder)
                try:
                    Restoration(store, job.backup).commit(space, merger.merge)
                except _Wiped:
                    return Restored(wiped=True)
                if merger.erased:
                    for member in (None, *merger.members):
                        store.erase_requests(space, member)
                return merger.report
        time.sleep(_PAUSE_SECONDS)


class _Merger:
    def __init__(self, saved: bytes, context: Context, builder: Builder) -> None:
        self._saved, self._context, self._builder, self._now = saved, context, builder, time.time()
        self.report, self.erased, self.members = Restored(), False, list[str]()

    def merge(self, present: SpaceData) -> SpaceData:
        """Return the backup's corpora and settings, with the stricter of the two for privacy and restrictions."""
        saved = msgspec.json.decode(self._saved, type=SpaceData)
        saved_ids, present_ids = ({erasure.id for erasure in one.ledger} for one in (saved, present))
        later = [erasure for erasure in present.ledger if erasure.id not in saved_ids]
        leaving = present.leaving if present.met or present.leaving else saved.leaving
        if any(isinstance(erasure, Wiped) for erasure in later) or (leaving and leaving <= self._now):
            raise _Wiped
        consents = saved.consents | {
            id: _stricter_consent(one, saved.consents.get(id, one)) for id, one in present.consents.items()
        }
        config = saved.config
        if present.configured:  # a new host's defaults must not override the backup
            config = stricter(config, present.config, self._context.runtime.setup.cooldown_seconds)
        catalog = saved.catalog or Catalog()
        waiting_here = {event.id for event in present.events if isinstance(event, MessagesAdded)}
        events = [*(event for event in saved.events if event.id not in waiting_here), *later]

        applier = EventApplier(catalog, self._builder, consents, has_memory=True)
        trained_models = dict(catalog.trained_models)
        applier.apply([*events, *_turned_private(catalog, present)])
        catalog.end_grace(self._now)  # the events above were given no grace, since it may have ended long ago
        if days := config.retention_within(self._context.runtime.setup.retention_days):
            applier.apply(Expired(id, self._now - days * _DAY, id=f"expired:{id}") for id in catalog.channel_ids)
        stopped = _keep_restrictions(catalog, present.catalog) if present.catalog else 0
        _keep_anonymous(catalog, present.catalog or Catalog(), self._builder)
        for key, training in catalog.trainings.items():  # new ids, so that no worker mistakes one for its own
            catalog.trainings[key] = replace(training, id=secrets.token_hex(6), attempts=0)
        catalog.applied = [*(present.catalog or Catalog()).applied, self._context.envelope.id]

        if self._builder.store.cancelled(self._context.envelope.id):
            raise Refusal(CANCELLED)
        erased = sum(bool(applier.changed[event.id]) for event in later)
        retraining = sum(key not in catalog.trained_models for key in trained_models if key in catalog.trainings)
        self.report = Restored(erasures=erased, stopped=stopped, retraining=retraining)
        urgent_ids = {erasure.id for erasure in (*saved.ledger, *later) if _is_urgent(erasure)}
        urgent_erasures = [event for event in events if event.id in urgent_ids]
        self.members = [event.member for event in urgent_erasures if isinstance(event, Erased)]
        erasures = [None, *self.members] if urgent_erasures else []
        self.erased = any(
            event.id not in present_ids for event in urgent_erasures
        )  # the others were already applied on this host
        return replace(
            saved,
            catalog=catalog,
            config=config,
            configured=saved.configured or present.configured,
            consents=consents,
            ledger=[*present.ledger, *(erasure for erasure in saved.ledger if erasure.id not in present_ids)],
            records={
                kind.name: state.missing_rows(kind, rows, present.records.get(kind.name, []), erasures)
                for kind in state.KINDS
                if (rows := saved.records.get(kind.name))
            },
            leaving=leaving,
        )


def _is_urgent(erasure: Event) -> bool:
    return not isinstance(erasure, Removal) or erasure.urgent


def _stricter_consent(present: Consent, saved: Consent) -> Consent:
    """Merge two consents, keeping the stricter. Either may be newer, and a new host's may be only the default."""
    learned, voice = present.learned and saved.learned, present.voice and saved.voice
    return Consent(learned, voice, max(present.erased, saved.erased), present.handle or saved.handle)


def _turned_private(catalog: Catalog, present: SpaceData) -> list[MessagesAdded]:
    infos = [channel.info for corpus in (present.catalog or Catalog()).corpora.values() for channel in corpus.channels]
    infos += [event.info for event in present.events if isinstance(event, MessagesAdded)]
    return [MessagesAdded(info) for info in dict.fromkeys(infos) if info.private and catalog.find_channel(info.id)]


def _keep_restrictions(catalog: Catalog, present: Catalog) -> int:
    """Unfollow channels that are not followed at present, and unshare confined exports. Return the channel count."""
    stopped = 0
    confined = {one.file_digest for corpus in present.corpora.values() if not corpus.open for one in corpus.all_sources}
    for key, corpus in catalog.corpora.items():
        for channel in corpus.channels:
            if channel.following and not ((found := present.find_channel(channel.info.id)) and found[1].following):
                corpus = corpus.with_channel(channel.info.id, replace(channel, following=False, reading=False))
                stopped += 1
        shared = corpus.open and not any(source.chat and source.file_digest in confined for source in corpus.sources)
        if (same_name := present.corpora.get(key)) and same_name.exports and not same_name.open:
            shared = False  # its export may have been replaced by a newer one
        catalog.corpora[key] = replace(corpus, open=shared)
    return stopped


def _keep_anonymous(catalog: Catalog, present: Catalog, builder: Builder) -> None:
    """Remove people's voices from any export that has since been trained again without `--people`."""
    for key, corpus in list(catalog.corpora.items()):
        compared = [present.corpora[key]] if key in present.corpora else present.corpora.values()  # it may be renamed
        sources = [source for one in compared for source in one.sources if source.chat]
        anonymous = {one.file_digest for one in sources} - {one.file_digest for one in sources if one.people}
        if withdrawn := [one for one in corpus.sources if one.people and one.file_digest in anonymous]:
            changed = with_sources(corpus, {source: replace(source, people=False) for source in withdrawn})
            catalog.put(corpus.name, builder.with_new_model(changed))
