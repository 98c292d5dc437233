import time

from core.corpora.channels import ChannelInfo
from core.corpora.events import Barrier, Erased, MessagesAdded
from core.store.events import ERASURE_RETRY_SECONDS, Tries
from worker.corpus.event_batches import choose_batch

HEARD, ERASED, LATER = MessagesAdded(ChannelInfo("1", "general", False)), Erased("ann"), Erased("bob")


def failed(times, *events, ago=0):
    return {event.id: Tries(times, time.time() - ago) for event in events}


def test_events_go_together_even_after_one_failure():
    batch = choose_batch([HEARD, None, ERASED], failed(1, HEARD, ERASED))
    assert (batch.events, batch.consumed, batch.dropped) == ([HEARD, ERASED], 3, 1)


def test_after_two_failures_each_goes_alone():
    assert choose_batch([HEARD, ERASED, LATER], failed(2, HEARD, ERASED)).events == [HEARD]
    assert choose_batch([ERASED, LATER], failed(2, ERASED)).events == [ERASED]
    assert choose_batch([LATER, ERASED], failed(2, ERASED)).consumed == 1


def test_lines_that_cannot_be_learned_are_dropped_but_an_erasure_only_steps_aside():
    batch = choose_batch([HEARD, ERASED, LATER, mark := Barrier()], failed(4, HEARD, ERASED, mark))
    assert (batch.events, batch.deferred, batch.dropped, batch.consumed) == ([LATER, mark], [ERASED], 1, 4)


def test_an_erasure_is_never_given_up():
    assert choose_batch([ERASED, LATER], failed(1000, ERASED, ago=ERASURE_RETRY_SECONDS + 1)).events == [ERASED]
