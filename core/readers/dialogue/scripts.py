"""Helpers shared by the readers of transcripts, plays and screenplays."""

import re
from collections.abc import Iterable, Iterator

from core.errors import Refusal
from core.lines import Line
from core.readers.dialogue.narration import sentences_of
from core.readers.reading import Reading

_LONGEST_FRONT_MATTER = 8000
_CAST_LIST = re.compile(
    r"^ *+(?:dramatis person|(?:the )?(?:persons|characters|cast)\b.{0,20}$)", re.IGNORECASE | re.MULTILINE
)


def unspoken(text: str, reading: Reading) -> Iterator[Line]:
    """Drop a title page or a scene's setting. Text too long to be either, such as the sonnets, is read as prose."""
    if len(text) > _LONGEST_FRONT_MATTER:
        cast_list = _CAST_LIST.search(text, len(text) - _LONGEST_FRONT_MATTER)
        yield from sentences_of(text[: cast_list.start()] if cast_list else text, reading)
    elif text.strip():
        reading.skipped["headings"] += 1


def require_speeches(lines: Iterable[Line], example: str) -> list[Line]:
    """Refuse a file that `--format` calls a script but in which nobody speaks."""
    lines = list(lines)
    if not any(line.speaker for line in lines):
        raise Refusal(f"I found no speeches written like {example}, so leave out --format or use --format prose.")
    return lines
