"""The job that looks after spaces: their events, their retention, RNNs that are due to go, and the wipe."""

import time

from core.corpora.catalog import Catalog
from core.corpora.events import Erased, Event, Expired, Heard, Revision
from core.jobs import Done
from core.jobs.community import Tend
from core.limits import MB
from core.store.chores import Chores
from core.store.store import Outcome
from worker.building import Builder
from worker.context import Context, Workshop
from worker.digesting import Digest

_DAY = 24 * 3600
_SHIFT_SECONDS = 2  # then other jobs get their turn at the worker
_RETRY_SECONDS = 10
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
    days = store.config(space).retention_within(shop.setup.retention_days)
    next_due = None

    def change(catalog: Catalog) -> Outcome:
        nonlocal next_due
        waiting = chores.events(space)
        events: list[Event] = [event for event in waiting if event]
        asked = [event for event in events if not isinstance(event, Heard)]
        if days:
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
        scrub = bool(digest.changed.total() or retired or any(isinstance(event, Erased) for event in asked))
        return Outcome(len(waiting), receipts, scrub=scrub)

    with Builder(store, shrinks=True) as builder:  # new lines are let in only if there is room
        store.update(space, change)
    chores.rest(space, next_due)


def _next_due(catalog: Catalog, days: int | None) -> float | None:
    times = [rnn.due for rnn in catalog.rnns.values() if rnn.due]
    if oldest := min((one.first for corpus in catalog.corpora.values() for one in corpus.segments), default=None):
        daily = time.time() + _DAY  # the operator may set a retention meanwhile
        times.append(min(daily, max(oldest + days * _DAY, time.time() + _EXPIRY_GAP)) if days else daily)
    return min(times, default=None)
