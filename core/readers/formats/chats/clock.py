"""Tells times of day, which a chat has, from the running times of a script or a recording."""

import re
from collections.abc import Sequence
from itertools import pairwise

from core.readers.dialogue.names import is_in_capitals

_BARE = re.compile(r"(\d+)[:.](\d\d)(:\d\d)?(?:[.,:;]\d+)?(?: ?-\d\d:\d\d)?")
_LONGEST_RECORDING_HOURS = 8
_STUDIO_START = "10:0"


def are_times_of_day(times: Sequence[str], names: Sequence[str], *, under_dates: bool = False) -> bool:
    """Whether `times`, which have no dates, are times of day. `under_dates` says that the file has date headings."""
    bare = [match for time in times if (match := _BARE.fullmatch(time))]
    if len(bare) <= len(times) / 2:  # the others have AM, PM or a zone
        return True
    leads = [int(match[1]) for match in bare]
    has_seconds = all(match[3] for match in bare)
    are_verses = len(set(leads)) > 3 and len(bare) > 40 and min(int(match[2]) for match in bare) >= 10
    if max(leads) > 24 or are_verses:  # verses 1 to 9 have one digit, so they did not match as times
        return False
    is_late = max(leads) > _LONGEST_RECORDING_HOURS
    if is_late and not has_seconds and (under_dates or _often_repeat(times)):
        return True
    if sum(map(is_in_capitals, names)) > 0.8 * len(names):  # as in a script
        return has_seconds and is_late and not times[0].startswith(_STUDIO_START)
    if min(leads) >= 2:  # a recording starts at zero, or at one hour on a studio's clock
        return True
    if not is_late:
        return under_dates and _often_repeat(times)
    # The times start just after midnight, unless they are minutes and seconds.
    return has_seconds or leads[0] > 12


def _often_repeat(times: Sequence[str]) -> bool:
    """Whether consecutive times are often equal. Messages often share a minute, but speeches seldom share a second."""
    return sum(earlier == later for earlier, later in pairwise(times)) >= len(times) / 5
