"""The job that applies a space's events, retention and wipe, and deletes trained models whose grace has ended."""

import logging
import time

from core.corpora.catalog import GRACE_SECONDS, Catalog
from core.corpora.events import Erased, Event, Expired, MessagesAdded, Purged, Removal
from core.jobs import Done
from core.jobs.events import ApplyEvents
from core.limits import MB
from core.store.blobs import Missing
from core.store.codec import Damaged
from core.store.events import FAILING, EventQueue, Tries
from core.store.store import Outcome
from worker.corpus.building import Builder
from worker.corpus.event_applier import EventApplier
from worker.corpus.event_batches import Batch, choose_batch
from worker.corpus.unreadable import drop_unreadable
from worker.corpus.upgrading import upgrade
from worker.runtime.context import Context, Runtime

log = logging.getLogger(__name__)
_DAY = 24 * 3600
_SLICE_SECONDS = 2  # then the job ends, so that others can use the worker
_RETRY_SECONDS = 5
_EXPIRY_GAP = 3600  # seconds; messages that expire within this time are removed together


def apply_events(job: ApplyEvents, context: Context) -> Done:
    event_queue, began = EventQueue(context.runtime.store), time.monotonic()
    while time.monotonic() - began < _SLICE_SECONDS:
        with event_queue.lock(job.origin.space) as space:
            if not space:
                break
            event_queue.postpone(space, _RETRY_SECONDS)  # in case this fails, or kills the worker
            _apply(context.runtime, event_queue, space)
        if job.origin.space:
            break
    return Done("")


def _apply(runtime: Runtime, event_queue: EventQueue, space: str) -> None:
    store, now = runtime.store, time.time()
    if (wipe := event_queue.wipe_due(space)) and wipe <= now:
        event_queue.wipe(space)
        return
    upgrade(store, space)
    days, tries = _retention(runtime, space), event_queue.tries(space)
    next_due, batch = None, Batch()

    def change(catalog: Catalog) -> Outcome:
        nonlocal next_due, batch
        batch = choose_batch(event_queue.events(space), tries)
        begun = {event.id: Tries(tries.get(event.id, Tries()).failed + 1, now) for event in batch.events}
        event_queue.note_tries(space, tries | begun)
        events: list[Event] = list(batch.events)
        awaited = [event for event in events if not isinstance(event, MessagesAdded)]
        if days and not batch.alone:
            events += [Expired(id, now - days * _DAY, id=f"expired:{id}") for id in catalog.channel_ids]
        has_memory = catalog.size < runtime.setup.limits.max_space_mb * MB and store.has_memory()
        applier = EventApplier(catalog, builder, store.consents(space), has_memory, GRACE_SECONDS)
        applier.apply(events)
        retired = catalog.end_grace(now)
        for event in awaited:
            is_urgent = applier.changed[event.id] and (not isinstance(event, Removal) or event.urgent)
            if is_urgent or isinstance(event, Purged):  # a purge may match only words given to commands
                store.erase_requests(space)
            if isinstance(event, Erased):
                store.erase_requests(space, event.member)
        next_due = _next_due(catalog, days)
        receipts = {event.id: applier.changed[event.id] for event in awaited}
        receipts |= {event.id: FAILING for event in batch.deferred}
        erases_records = any(isinstance(event, Erased | Purged) for event in awaited)
        rewrite_aof = bool(applier.changed.total() or retired or erases_records)
        return Outcome(
            batch.consumed, receipts, rewrite_aof=rewrite_aof or bool(batch.dropped), deferred=batch.deferred
        )

    with Builder(store, shrinks=True) as builder:  # new lines are still added only if `has_memory`
        try:
            store.update(space, change)
        except Damaged, Missing:
            drop_unreadable(builder, space)
            store.update(space, change)
    _finish_batch(event_queue, space, batch, tries)
    event_queue.reschedule(space, next_due, len(batch.deferred))


def _retention(runtime: Runtime, space: str) -> int | None:
    try:
        return runtime.store.config(space).retention_within(runtime.setup.retention_days)
    except Damaged:
        return runtime.setup.retention_days


def _finish_batch(event_queue: EventQueue, space: str, batch: Batch, tries: dict[str, Tries]) -> None:
    applied = {event.id for event in batch.events}
    event_queue.note_tries(space, {id: one for id, one in tries.items() if id not in applied})
    if batch.dropped:
        log.warning("Events in %s that are damaged, or whose lines cannot be learned, were dropped.", space)
    if batch.deferred:
        log.warning("An erasure in %s keeps failing, perhaps for want of memory. It will be tried again.", space)


def _next_due(catalog: Catalog, days: int | None) -> float | None:
    times = [model.due for model in catalog.trained_models.values() if model.due]
    if oldest := min((one.first for corpus in catalog.corpora.values() for one in corpus.segments), default=None):
        daily = time.time() + _DAY  # the operator may set a retention meanwhile
        times.append(min(daily, max(oldest + days * _DAY, time.time() + _EXPIRY_GAP)) if days else daily)
    return min(times, default=None)
