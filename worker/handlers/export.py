"""The job behind `!privacy export`."""

import io
import time
import zipfile
from collections.abc import Iterator

from core.corpora.catalog import Catalog
from core.corpora.members import member_of
from core.jobs.export import Export, Exported
from core.limits import MB
from core.lines import Line
from worker.corpus.building import Builder
from worker.runtime.context import Context

_NAME = "your-lines.txt"
_LARGEST_PLAIN = 2 * MB


def export(job: Export, context: Context) -> Exported:
    builder, found = Builder(context.runtime.store), {}
    for blob in _chat_blobs(context.runtime.store.catalog(job.origin.space)):
        for line in builder.lines(blob):
            if member_of(line.author) == job.member:
                found[line.time or 0, line.message or "", line.text] = line  # two exports may overlap
    text = "".join(_row(found[key]) for key in sorted(found)).encode()
    if len(text) <= _LARGEST_PLAIN:
        return Exported(len(found), _NAME, text)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_NAME, text)
    return Exported(len(found), "your-lines.zip", packed.getvalue())


def _chat_blobs(catalog: Catalog) -> Iterator[str]:
    for corpus in catalog.corpora.values():
        yield from (source.blob for source in corpus.all_sources if source.chat)
        yield from (segment.blob for segment in corpus.segments)


def _row(line: Line) -> str:
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(line.time)) if line.time else "undated"
    return f"{when}\t{line.text}\n"
