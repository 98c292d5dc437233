"""Members of a space, as the authors of lines."""

from msgspec import Struct


class Member(Struct, frozen=True, array_like=True):
    id: str
    name: str
    asking: bool = False  # the request is their own
