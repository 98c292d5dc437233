"""Members of a space: which lines are theirs, and what they have agreed to."""

import re
from functools import lru_cache

from msgspec import Struct

LEARNED = "member"  # author prefix for a line from a channel; an export's lines have the platform's name
_MEMBER = re.compile(rf"(?:discord|slack|{LEARNED}):(?:name:(.+?)(?:#\d{{4}})?|(.+))")


class Member(Struct, frozen=True, array_like=True):
    id: str
    name: str
    asking: bool = False  # this member sent the request


class Consent(Struct, frozen=True, omit_defaults=True):
    """A member's privacy choices. Only that member can change them, with `!privacy`."""

    learned: bool = True
    voice: bool = False
    erased: float = 0  # time of their last erasure; nothing written before it is ever learned again
    handle: str = ""  # their user name, which is all that some exports know them by

    def admits(self, written: float | None) -> bool:
        """Whether a line that the member wrote at this time may be learned."""
        return self.learned and (not self.erased or (written or 0) > self.erased)


@lru_cache(1 << 16)
def member_of(author: str | None) -> str | None:
    """Return the member id in a line's `author`, or None for people from other platforms."""
    match = _MEMBER.fullmatch(author or "")
    return match and (match[2] or by_handle(match[1]))


def by_handle(handle: str) -> str:
    """Return the stand-in for a member's id in an export that has only user names."""
    return f"name:{handle.casefold()}"
