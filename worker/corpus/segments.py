"""Adds lines to a channel's segments, at a cost for each line that does not grow with the channel.

The last segment is small, and is rebuilt for every few new lines. Its overflow joins the segments before it, but only
those that are not far larger, and never past a limit. So each line is rebuilt a bounded number of times.
"""

from core.corpora.channels import Segment
from core.lines import Line
from worker.corpus.building import Builder

TAIL = 1_000  # lines; the last segment keeps this many, so that new words have old ones to join
LARGEST = 100_000  # lines; a deleted message costs one rebuild of this many
_RATIO = 8


def appended(segments: tuple[Segment, ...], new: list[Line], builder: Builder) -> tuple[Segment, ...]:
    earlier = list(segments)
    lines = builder.lines(earlier.pop().blob) if earlier and earlier[-1].lines <= 2 * TAIL else []
    learned = {line.message for line in lines if line.message}  # a late event may repeat what catching up has found
    lines = lines + [line for line in new if line.message not in learned]
    if len(lines) > 2 * TAIL:
        overflow, lines = lines[:-TAIL], lines[-TAIL:]
        while earlier and earlier[-1].lines <= min(_RATIO * len(overflow), LARGEST - len(overflow)):
            overflow = builder.lines(earlier.pop().blob) + overflow
        earlier.append(builder.segment(overflow))
    return (*earlier, builder.segment(lines))
