"""Lists of quotations with a name after a dash at the end of each, and `fortune` files: a line for each quotation."""

import re
from collections import Counter
from collections.abc import Iterator

from core.lines import Line
from core.readers.dialogue.names import is_capitalised, may_be_name
from core.readers.quotes import unquoted
from core.readers.reading import Reading

NAME = "quotes"
LABEL = "list of quotations"

# The name may be followed by its source: "— Heron, The Pond" or "- Heron (episode 2)".
_SIGNATURE = re.compile(
    r"[-–—―~](?:(?<=[\s.!?…\"”'’»*)].)|(?<=\s-.)) ?(?![a-z])([^\W\d_][\w.'’ -]{0,39}?)(?<![.-])"
    r"(?: ?[,(\[].{1,120}+(?:\n\t++ ++\S.*+)?)?[ \t]*+$",
    re.MULTILINE,
)
_FORTUNE_BREAK = "\n%\n"
_LEAD = re.compile(r"\A(?:\s++|%|\d{1,4}[.)] |[-•*>] )++")
_SAMPLE_CHARS = 8000
_FEWEST = 4
_LONGEST_QUOTATION = 1500


def recognises(text: str) -> bool:
    excerpt = text[:_SAMPLE_CHARS]
    if excerpt.count(_FORTUNE_BREAK) >= _FEWEST:
        return True
    found = list(_quotations(excerpt))
    signed = [(name, words) for name, words in found if name and len(words) < _LONGEST_QUOTATION]
    if len(signed) < _FEWEST or max(Counter(name for name, _ in signed).values()) < 2:
        return False
    is_mostly_signed = sum(len(words) for _, words in signed) > 0.7 * sum(len(words) for _, words in found)
    return is_mostly_signed and sum(words.count("\n") for _, words in signed) <= 3 * len(signed)


def read(text: str, reading: Reading) -> Iterator[Line]:
    for entry in text.split(_FORTUNE_BREAK):
        yield from (Line(unquoted(words), name) for name, words in _quotations(entry))


def _quotations(text: str) -> Iterator[tuple[str | None, str]]:
    start = 0
    for signature in _SIGNATURE.finditer(text):
        if may_be_name(signature[1]) and is_capitalised(signature[1]) and not _opens_speech(text, signature):
            above, _, words = text[start : signature.start()].rstrip("-").strip().rpartition("\n\n")
            if above := _LEAD.sub("", above):
                yield None, above
            yield signature[1], _LEAD.sub("", words)
            start = signature.end()
    if rest := _LEAD.sub("", text[start:]).rstrip():
        yield None, rest


def _opens_speech(text: str, signature: re.Match[str]) -> bool:
    """Whether the dash begins a turn of dialogue or an item of a list, as the row above it may too."""
    above = text[max(0, signature.start() - _LONGEST_QUOTATION) : signature.start()].rsplit("\n", 2)
    if len(above) < 2 or above[-1].strip():
        return False
    return not above[-2].strip() or above[-2].lstrip()[0] in "-–—―" or signature[0].rstrip()[-1] in ".!?"
