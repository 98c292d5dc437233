"""Splits text in which nobody is named into sentences: a book, or the narration between the speeches of a script."""

import re
from collections.abc import Iterator

from core.lines import Line
from core.readers.dialogue.directions import without_notes
from core.readers.dialogue.names import is_capitalised
from core.readers.layout import TIMESTAMP, Wrapping, paragraphs, sample
from core.readers.quotes import with_paired_quotes
from core.readers.reading import Reading
from core.text.sentences import is_finished, split_sentences

_CODE_BLOCK = re.compile(r"^```[^`]*+(?:`(?!``)[^`]*+)*+```", re.MULTILINE)
_TIME_ROW = re.compile(rf"^ *+(?:{TIMESTAMP} *+(?:\n|\Z)|(?=[\[(]|\d\d?:\d\d:){TIMESTAMP} ++)", re.MULTILINE)
_HEADING = re.compile(
    r"#{1,6} .*|[IVXLC]+\.?|第.{1,8}[回章节節卷部話](?:\s.*)?|THE END\.?|FINIS\.?"
    r"|(?=[^a-zа-я])(?i:chapter|chapitre|cap[ií]tulo|capitolo|kapitel|hoofdstuk|глава|часть"
    r"|part|book|volume|canto|stave)"
    r" (?:\d+|[IVXLC]+|(?i:one|two|three|four|five|six|seven|eight|nine|ten))(?:[.:—–-].*| [^a-z].*)?"
    r"|\w+ (?:Kapitel|KAPITEL)\.?"
)
_LONGEST_HEADING = 100
_OPENING_MARK = re.compile(r"(?:[-–•*>] ++|-(?=[A-Z¿¡]))++")
_LETTER = re.compile(r"[^\W\d_]|[\u2600-\u27bf\U0001f000-\U0001faff]")


def sentences_of(body: str, reading: Reading) -> Iterator[Line]:
    """Read a document's body, or a long stretch of a script in which nobody is named."""
    for paragraph in paragraphs_of(body, reading):
        yield from sentences_in(paragraph, reading)


def paragraphs_of(body: str, reading: Reading) -> Iterator[str]:
    """Yield each paragraph, unwrapped and without notes. A heading is yielded as an empty one."""
    body = _without_listings(body, reading)
    wrapping = Wrapping.of(body)
    excerpt = sample(body)
    # Treat a capitalised row as a heading only in a text of sentences. In a list of titles or shouts, it is content.
    has_sentences = sum(map(len, filter(is_finished, paragraphs(excerpt, wrapping)))) > len(excerpt) / 2
    for paragraph in paragraphs(body, wrapping):
        is_short = len(paragraph) <= _LONGEST_HEADING
        if is_short and (_HEADING.fullmatch(paragraph) or (has_sentences and _is_title(paragraph))):
            reading.skipped["headings"] += 1
            yield ""
        else:
            yield without_notes(paragraph, reading)


def sentences_in(paragraph: str, reading: Reading) -> Iterator[Line]:
    for sentence in with_paired_quotes(filter(None, map(_unmarked, split_sentences(paragraph)))):
        if _LETTER.search(sentence):
            yield Line(sentence)
        else:
            reading.skipped["lines without words"] += 1


def _without_listings(body: str, reading: Reading) -> str:
    """Remove code blocks, and the timestamps between the rows of a video's transcript."""
    for hint, pattern, noun in ("```", _CODE_BLOCK, "code blocks"), (":0", _TIME_ROW, "timestamps"):
        if hint in body:
            body, count = pattern.subn("", body)
            if count:
                reading.skipped[noun] += count
    return body


def _is_title(paragraph: str) -> bool:
    return paragraph[0].isupper() and paragraph[-1].isalnum() and is_capitalised(paragraph)


def _unmarked(sentence: str) -> str:
    """Remove a leading list bullet or dialogue dash."""
    mark = _OPENING_MARK.match(sentence)
    return sentence[mark.end() :] if mark else sentence
