"""Joins a word processor's paragraphs into plain text, with blank rows between them."""

from collections.abc import Iterator


def joined(paragraphs: list[str]) -> str:
    blanks = sum(not paragraph.strip() for paragraph in paragraphs)
    # Pasted text has a paragraph for each row, and empty paragraphs where it had blank rows.
    if blanks > len(paragraphs) / 10:
        return "\n".join(paragraphs)
    return "".join(_spaced([paragraph for paragraph in paragraphs if paragraph.strip()]))


def _spaced(paragraphs: list[str]) -> Iterator[str]:
    """Yield paragraphs with blank rows between, but keep a screenplay's name, parenthetical and speech together."""
    before = ""
    for paragraph in paragraphs:
        continues = _is_cue(before) or (_indent(paragraph) and "(" in (before.lstrip()[:1], paragraph.lstrip()[0]))
        yield "\n" if continues else "\n\n"
        yield paragraph
        before = paragraph


def _indent(paragraph: str) -> int:
    return len(paragraph) - len(paragraph.lstrip())


def _is_cue(paragraph: str) -> bool:
    return _indent(paragraph) > 0 and paragraph.partition("(")[0].isupper()
