"""The job that finds what changed in a channel while Bray was not listening."""

from collections import defaultdict
from contextlib import suppress

from core.corpora.channels import id_number
from core.jobs.compare import Compare, Differences, digest_of
from core.lines import Line
from core.store.blobs import Missing
from worker.corpus.building import Builder
from worker.runtime.context import Context

_RETRIES = 2


def compare(job: Compare, context: Context) -> Differences:
    for _ in range(_RETRIES):
        with suppress(Missing):  # a new message has replaced a segment
            return _compare(job, context)
    return _compare(job, context)


def _compare(job: Compare, context: Context) -> Differences:
    store = context.runtime.store
    found = store.catalog(job.origin.space).find_channel(job.channel)
    present, missed = set(job.present), set(job.recent)
    deleted: dict[str, float] = {}
    edited: dict[str, list[Line]] = defaultdict(list)
    for segment in reversed(found[1].segments if found else ()):  # the last is replaced soonest
        for line in Builder(store).lines(segment.blob):
            if not (id := line.message):
                continue
            missed.discard(id)
            if id in job.edited:
                edited[id].append(line)
            elif id not in present and _is_within(job, id_number(line.thread), id_number(id)):
                deleted[id] = line.time or 0
    changed = [id for id, lines in edited.items() if digest_of(lines) != job.edited[id]]
    return Differences(deleted, changed, list(missed))


def _is_within(job: Compare, thread: int, message: int) -> bool:
    if any(span.holds(thread, message) for span in job.compared):
        return False
    return any(span.holds(thread, message) for span in job.covered)
