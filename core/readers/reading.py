"""The result of reading an upload."""

from collections import Counter
from dataclasses import dataclass, field

from core.lines import Line
from core.readers.options import ReadOptions


@dataclass
class Reading:
    """One upload's lines, and the counts and problems to report. Readers record in it what they skip."""

    options: ReadOptions
    lines: list[Line] = field(default_factory=list)
    formats: Counter[str] = field(default_factory=Counter)  # files read, by format label such as "screenplay"
    skipped: Counter[str] = field(default_factory=Counter)  # counts by plural noun, such as "stage directions"
    problems: list[str] = field(default_factory=list)  # a sentence for each archive member left out
