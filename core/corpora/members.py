"""Members of a space: which lines are theirs, and what they have agreed to."""

import re
from functools import lru_cache

from msgspec import Struct

LEARNED = "member"  # begins the author of a line from a channel, as a platform's name does for an export's
_MEMBER = re.compile(rf"(?:discord|slack|{LEARNED}):(?:name:(.+?)(?:#\d{{4}})?|(.+))")


class Member(Struct, frozen=True, array_like=True):
    id: str
    name: str
    asking: bool = False  # the request is their own


class Consent(Struct, frozen=True, omit_defaults=True):
    """Set by `!privacy`, and by nobody but the member."""

    learned: bool = True
    voice: bool = False
    erased: float = 0  # when; nothing that they wrote before is ever taken in again
    handle: str = ""  # their user name, which is all that some exports know them by

    def admits(self, written: float | None) -> bool:
        return self.learned and (not self.erased or (written or 0) > self.erased)


@lru_cache(1 << 16)
def member_of(author: str | None) -> str | None:
    """The id of the member who is this author. People from other platforms are no members."""
    match = _MEMBER.fullmatch(author or "")
    return match and (match[2] or by_handle(match[1]))


def by_handle(handle: str) -> str:
    """What stands for a member's id in an export that has none."""
    return f"name:{handle.casefold()}"
