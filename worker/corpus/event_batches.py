"""Chooses which of a space's events to carry out together, so that one which always fails holds up no other."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from core.corpora.events import AnyEvent, Barrier, MessagesAdded
from core.store.events import STUBBORN_SECONDS, Tries

_SUSPECT = 2  # failed tries, after which an event goes alone
_HOPELESS = 4


@dataclass
class Batch:
    events: list[AnyEvent] = field(default_factory=list)
    consumed: int = 0  # from the front of the queue
    deferred: list[AnyEvent] = field(default_factory=list)  # to its back: an erasure is never given up
    dropped: int = 0  # those that are damaged, and new lines that cannot be learned
    alone: bool = False


def triage(waiting: list[AnyEvent | None], tries: Mapping[str, Tries]) -> Batch:
    batch = Batch()
    for event in waiting:
        count, last = tries.get(event.id, Tries()) if event and not isinstance(event, Barrier) else Tries()
        if not event or (count >= _HOPELESS and isinstance(event, MessagesAdded)):
            batch.dropped += 1
        elif count >= _HOPELESS and time.time() - last < STUBBORN_SECONDS:
            batch.deferred.append(event)
        elif batch.alone or (count >= _SUSPECT and batch.events):
            break
        else:
            batch.events.append(event)
            batch.alone = count >= _SUSPECT
        batch.consumed += 1
    return batch
