"""The result of reading an upload."""

from collections import Counter
from dataclasses import dataclass, field

from core.lines import Line
from core.readers.options import ReadOptions


@dataclass
class Card:
    """What a character card gives besides lines."""

    name: str
    persona: str
    picture: bytes | None = None  # the PNG that held the card, as it was sent
    avatar: str = ""  # a picture's address, unchecked


@dataclass
class Reading:
    """One upload's lines, and the counts and problems to report. Readers record in it what they skip."""

    options: ReadOptions
    lines: list[Line] = field(default_factory=list)
    formats: Counter[str] = field(default_factory=Counter)  # files read, by format label such as "screenplay"
    skipped: Counter[str] = field(default_factory=Counter)  # counts by plural noun, such as "stage directions"
    problems: list[str] = field(default_factory=list)  # a sentence for each archive member left out
    doubts: list[str] = field(default_factory=list)  # a sentence for each file that seems to have been misread
    full_names: dict[str, str] = field(default_factory=dict)  # by the label that stands for each in a script
    cards: list[Card] = field(default_factory=list)
    other_names: list[tuple[str, str]] = field(default_factory=list)  # a speaker, and another name that they go by
    aliases: dict[str, str] = field(default_factory=dict)  # see `Corpus.aliases`
    settled_names: set[str] = field(default_factory=set)  # speakers whose names are to stay as they are

    def doubt(self, sentence: str) -> None:
        """Record a doubt once, though many files of an archive may raise it."""
        if sentence not in self.doubts:
            self.doubts.append(sentence)
