"""The job that looks after spaces: their events, their retention, RNNs that are due to go, and the wipe."""

import logging
import time

from core.corpora.catalog import Catalog
from core.corpora.events import Erased, Event, Expired, Heard, Revision
from core.jobs import Done
from core.jobs.community import Tend
from core.limits import MB
from core.store.blobs import Missing
from core.store.chores import Chores, Tries
from core.store.codec import Damaged
from core.store.registry import FAILING
from core.store.store import Outcome
from worker.changing.building import Builder
from worker.changing.unreadable import drop_unreadable
from worker.changing.upgrading import upgrade
from worker.community.digesting import Digest
from worker.community.triage import Batch, triage
from worker.context import Context, Workshop

log = logging.getLogger(__name__)
_DAY = 24 * 3600
_SHIFT_SECONDS = 2  # then other jobs get their turn at the worker
_RETRY_SECONDS = 5
_EXPIRY_GAP = 3600  # messages that expire within it go together


def tend(job: Tend, context: Context) -> Done:
    chores, began = Chores(context.shop.store), time.monotonic()
    while time.monotonic() - began < _SHIFT_SECONDS:
        with chores.turn(job.place.space) as space:
            if not space:
                break
            chores.send_back(space, _RETRY_SECONDS)  # in case this fails, or kills the worker
            _tend(context.shop, chores, space)
        if job.place.space:
            break
    return Done("")


def _tend(shop: Workshop, chores: Chores, space: str) -> None:
    store, now = shop.store, time.time()
    if (wipe := chores.wipe_due(space)) and wipe <= now:
        chores.wipe(space)
        return
    upgrade(store, space)
    days, tries = _retention(shop, space), chores.tries(space)
    next_due, batch = None, Batch()

    def change(catalog: Catalog) -> Outcome:
        nonlocal next_due, batch
        batch = triage(chores.events(space), tries)
        begun = {event.id: Tries(tries.get(event.id, Tries()).failed + 1, now) for event in batch.events}
        chores.note_tries(space, tries | begun)
        events: list[Event] = list(batch.events)
        asked = [event for event in events if not isinstance(event, Heard)]
        if days and not batch.alone:
            events += [Expired(id, now - days * _DAY, id=f"expired:{id}") for id in catalog.channel_ids]
        has_room = catalog.size < shop.setup.limits.max_space_mb * MB and store.has_room()
        digest = Digest(catalog, builder, store.choices(space), has_room)
        digest.carry_out(events)
        retired = [key for key, rnn in catalog.rnns.items() if rnn.due and rnn.due <= now]
        for key in retired:
            catalog.retire_rnn(key)
        for event in asked:
            if digest.changed[event.id] and (not isinstance(event, Revision) or event.urgent):
                chores.blank_requests(space)
            elif isinstance(event, Erased):
                chores.blank_requests(space, event.member)
        next_due = _next_due(catalog, days)
        receipts = {event.id: digest.changed[event.id] for event in asked}
        receipts |= {event.id: FAILING for event in batch.deferred}
        scrub = bool(digest.changed.total() or retired or any(isinstance(event, Erased) for event in asked))
        return Outcome(batch.consumed, receipts, scrub=scrub or bool(batch.dropped), deferred=batch.deferred)

    with Builder(store, shrinks=True) as builder:  # new lines are let in only if there is room
        try:
            store.update(space, change)
        except Damaged, Missing:
            drop_unreadable(builder, space)
            store.update(space, change)
    _note_end(chores, space, batch, tries)
    chores.rest(space, next_due, len(batch.deferred))


def _retention(shop: Workshop, space: str) -> int | None:
    try:
        return shop.store.config(space).retention_within(shop.setup.retention_days)
    except Damaged:
        return shop.setup.retention_days


def _note_end(chores: Chores, space: str, batch: Batch, tries: dict[str, Tries]) -> None:
    over = {event.id for event in batch.events}
    chores.note_tries(space, {id: one for id, one in tries.items() if id not in over})
    if batch.dropped:
        log.warning("Events in %s that are damaged, or whose lines cannot be learned, were dropped.", space)
    if batch.deferred:
        log.warning("An erasure in %s keeps failing, perhaps for want of memory. It will be tried again.", space)


def _next_due(catalog: Catalog, days: int | None) -> float | None:
    times = [rnn.due for rnn in catalog.rnns.values() if rnn.due]
    if oldest := min((one.first for corpus in catalog.corpora.values() for one in corpus.segments), default=None):
        daily = time.time() + _DAY  # the operator may set a retention meanwhile
        times.append(min(daily, max(oldest + days * _DAY, time.time() + _EXPIRY_GAP)) if days else daily)
    return min(times, default=None)
