"""Chooses which of a space's events to apply together, so that an event that always fails blocks no other."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from core.corpora.events import AnyEvent, Barrier, MessagesAdded
from core.store.events import ERASURE_RETRY_SECONDS, Tries

_ISOLATE_AFTER = 2  # failed tries, after which an event gets a batch to itself
_MOST_TRIES = 4


@dataclass
class Batch:
    events: list[AnyEvent] = field(default_factory=list)
    consumed: int = 0  # events to remove from the front of the queue
    deferred: list[AnyEvent] = field(default_factory=list)  # moved to the back, since an erasure is never dropped
    dropped: int = 0  # damaged events, and new messages that keep failing
    alone: bool = False


def choose_batch(waiting: list[AnyEvent | None], tries: Mapping[str, Tries]) -> Batch:
    batch = Batch()
    for event in waiting:
        count, last = tries.get(event.id, Tries()) if event and not isinstance(event, Barrier) else Tries()
        if not event or (count >= _MOST_TRIES and isinstance(event, MessagesAdded)):
            batch.dropped += 1
        elif count >= _MOST_TRIES and time.time() - last < ERASURE_RETRY_SECONDS:
            batch.deferred.append(event)
        elif batch.alone or (count >= _ISOLATE_AFTER and batch.events):
            break
        else:
            batch.events.append(event)
            batch.alone = count >= _ISOLATE_AFTER
        batch.consumed += 1
    return batch
