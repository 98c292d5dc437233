"""Books, articles, lectures and any other text, in any language: a line for each sentence, and no speakers.

Hard wraps are undone. A short quotation stays in one line, and a long one loses its marks, so that quotes
balance. Dropped: Project Gutenberg's header and licence, chapter headings, page numbers, running heads,
timestamps, code blocks, list marks, and notes in square or curly brackets such as [Illustration], [12] and
{Laughs}.
"""

from collections.abc import Iterator

from core.lines import Line
from core.readers.body import body_of
from core.readers.dialogue.narration import sentences_of
from core.readers.reading import Reading

NAME = "prose"
LABEL = "prose"


def recognises(text: str) -> bool:
    return True


def read(text: str, reading: Reading) -> Iterator[Line]:
    return sentences_of(body_of(text, reading), reading)
