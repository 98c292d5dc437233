"""Removes Project Gutenberg's header, licence and notices from a book."""

import re
from collections.abc import Iterator

from core.readers.reading import Reading

_LONGEST_HEADER = 40_000
_MARKER = re.compile(
    r"\n {0,8}+(?=[*\[E])(?i:"
    r"\*\*\* ?START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,300}+\*\*\*|.*)"
    r"|\*END\*? ?THE SMALL PRINT.*|\[\"Small Print\" V.*"
    r"|(?P<footer>[* ]{0,4}END OF (?:THE |THIS )?(?:COPYRIGHTED )?(?:PROJECT GUTENBERG|ETEXT)"
    r"|\*\*\* START: FULL LICENSE))"
)
_CREDIT = re.compile(
    r"\s*+(?:Produced by|Transcribed (?:from|by)|(?:This )?e-?(?:text|book) (?:was )?(?:prepared|produced)"
    r"|Scanned by|Credits:|Note: Project Gutenberg)(?:.++\n){1,12}",
    re.IGNORECASE,
)
_NAME = re.compile(r"project\s+gutenberg|gutenberg\.(?:org|net)", re.IGNORECASE)
_NOTICE = re.compile(r"<<[^<>]{0,2000}+>>")


def without_boilerplate(text: str, reading: Reading) -> str:
    """Return the book without Project Gutenberg's boilerplate. Any other text is returned unchanged."""

    def unless_notice(match: re.Match[str]) -> str:
        if not _NAME.search(match[0]):
            return match[0]
        reading.skipped["licence notices"] += 1
        return ""

    if "GUTENBERG" not in text and "Gutenberg" not in text:
        return text
    return _NOTICE.sub(unless_notice, "\n\n".join(_books("\n" + text, reading)))


def _books(text: str, reading: Reading) -> Iterator[str]:
    """Yield the text outside headers and licences, in a file of one book or of several concatenated."""
    start: int | None = 0
    for marker in _MARKER.finditer(text):
        if start is not None:
            reading.skipped["licence notices"] += 1
        if start is not None and (marker["footer"] or marker.start() - start > _LONGEST_HEADER):
            yield text[start : marker.start()]
        if marker["footer"]:
            start = None
        else:
            credit = _CREDIT.match(text, marker.end())
            start = credit.end() if credit else marker.end()
    if start is not None:
        yield text[start:]
