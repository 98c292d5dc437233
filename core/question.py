"""What a round of `!game` asks."""

from msgspec import Struct


class Question(Struct, frozen=True):
    line: str
    choices: tuple[str, ...]
    answer: int  # its place in `choices`
    speaker: str
    path: str  # the speaker's
    prompt: str  # what the players are asked
    source: str  # a sentence on where the line came from
