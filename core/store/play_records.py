"""The record types in `state.KINDS` that games, cards and the line of the day keep. Each has an `erased` method."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from core.question import Question


class Guess(Struct, frozen=True, array_like=True):
    name: str  # the member's
    choice: int


class Round(Struct, frozen=True):
    id: str
    question: Question
    opener: str  # a member's id
    opened: float
    thread: str | None = None  # see `Message.thread`
    guesses: dict[str, Guess] = {}  # by member, the earliest first

    def without(self, member: str) -> Self:
        guesses = {id: guess for id, guess in self.guesses.items() if id != member}
        return replace(self, guesses=guesses, opener="" if self.opener == member else self.opener)


class Rounds(Struct, frozen=True):
    """A space's open rounds. They are one record, so that `!quote` can keep all their lines back."""

    by_channel: dict[str, Round] = {}

    def erased(self, member: str | None) -> Self | None:
        if member is None:
            return None
        return type(self)({channel: one.without(member) for channel, one in self.by_channel.items()})


class Deck(Struct, frozen=True):
    """The real lines that a space's rounds have used, the latest last."""

    used: dict[int, int | None] = {}  # each line's checksum, with the seed that its round was given

    def erased(self, member: str | None) -> Self:
        return self


class Score(Struct, frozen=True, array_like=True):
    name: str
    right: int = 0
    guesses: int = 0


class Scores(Struct, frozen=True):
    """A space's scores in one month."""

    by_member: dict[str, Score] = {}

    def erased(self, member: str | None) -> Self:
        return type(self)({id: score for id, score in self.by_member.items() if id != member})


class Said(Struct, frozen=True, omit_defaults=True):
    """A line of Bray's."""

    text: str = ""  # empty if it was made of real people's messages, or may not be kept
    path: str = ""  # its voice's
    user: str | None = None  # the member whose words it may carry

    def erased(self, member: str | None) -> Self | None:
        """An answer to one member may repeat the words of another, so it goes whoever is erased."""
        return None if member is None or self.user else self


class Posted(Struct, frozen=True):
    """When a channel last got its daily post."""

    day: int  # since 1970

    def erased(self, member: str | None) -> Self:
        return self


class Avatar(Struct, frozen=True):
    png: bytes

    def erased(self, member: str | None) -> Self:
        return self
