"""Counts a message once when several exports of one chat have it."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise

from core.lines import Line

_QUARTER_HOUR = 15  # minutes


def without_overlap(exports: Sequence[list[Line]]) -> list[list[Line]]:
    """Return each export without the messages that an earlier export in the list has.

    Names and time zones depend on the phone that made the export. So a message is recognised by its text, its minute
    within the quarter hour, and one neighbour: an "ok" in another chat is another message.
    """
    if len(exports) < 2:
        return list(exports)
    dated = all(line.time is not None for lines in exports for line in lines)
    seen: Counter[Hashable] = Counter()
    neighbours: set[tuple[Hashable, Hashable]] = set()
    result = []
    for lines in exports:
        keys: list[Hashable] = [
            (line.text, (line.time or 0) // 60 % _QUARTER_HOUR) if dated else line.text for line in lines
        ]
        pairs = list(pairwise(keys))
        known = [False, *(pair in neighbours for pair in pairs), False]
        matched: Counter[Hashable] = Counter()
        kept = []
        for place, (line, key) in enumerate(zip(lines, keys, strict=True)):
            if (known[place] or known[place + 1]) and matched[key] < seen[key]:
                matched[key] += 1
            else:
                kept.append(line)
        seen.update(Counter(keys) - matched)
        neighbours.update(pairs)
        result.append(kept)
    return result
