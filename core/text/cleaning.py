"""The cleaning that is applied to every line, whatever its source."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

import regex
from msgspec.structs import replace

from core.lines import Line
from core.text.markup import without_contacts, without_links, without_mentions, without_spans
from core.text.sentences import split_sentences

MAX_LINE_CHARS = 2000
MAX_NAME_CHARS = 60

_ODD_SPACE = re.compile(r"\s{2,}|[^\S ]")
_JOINING_LETTER = r"[[\p{L}\p{M}]&&[\u0600-\u0dff\u1000-\u109f\u1780-\u18af]]"
_INVISIBLE = regex.compile(
    # Group 1 is kept: the tags of a regional flag, and joiners inside an emoji or a Persian or Indic word.
    r"(\U0001f3f4[\U000e0061-\U000e007a]{2,7}\U000e007f"
    r"|\u200d(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}\ufe0f].)(?=\p{Extended_Pictographic})"
    rf"|[\u200c\u200d](?<={_JOINING_LETTER}.))"
    r"|\x1b\[[\d;]{0,20}[A-Za-z]"  # a terminal's colour code
    r"|[[\p{Cc}\p{Cf}\p{Cs}\ufffc\ufffe\uffff]--[\s\x1c-\x1f]]",
    regex.V1,
)
# A space before free-standing punctuation only, so that ":)", ".5" and ".bashrc" keep theirs.
_STRAY_SPACE = re.compile(r" (?=(?:[.,!?…]{1,9}+|[;:])(?:[ \"”’»]|$))")
_SPACED_MARK = re.compile(r"[.,!?…;:](?<= .)")


def clean_lines(lines: Iterable[Line], skipped: Counter[str]) -> list[Line]:
    """Clean lines in place, splitting those that are too long and dropping those left empty."""
    cleaned: list[Line] = []
    names: dict[str, str | None] = {}
    for line in lines:
        text = _clean_text(line.text, line.author is not None, skipped)
        if not text:
            skipped["empty lines"] += 1
            continue
        if line.speaker is not None:
            if line.speaker not in names:
                names[line.speaker] = clean_name(line.speaker)
            line.speaker = names[line.speaker]
        if len(text) <= MAX_LINE_CHARS:
            line.text = text
            cleaned.append(line)
        else:
            cleaned += (replace(line, text=part) for part in _cut(text))
    return cleaned


def single_spaced(text: str) -> str:
    """Turn each run of white space into one space, and trim the ends."""
    if len(text) > 100_000:  # a list of its words would take ten times the text's memory
        return _ODD_SPACE.sub(" ", text).strip()
    return " ".join(text.split())


def _clean_text(text: str, is_personal: bool, skipped: Counter[str]) -> str:
    text = _clean_characters(text)
    plain = without_spans(text) if "*" in text or "~" in text or "|" in text else text
    plain = without_links(without_mentions(plain), skipped)
    if is_personal:
        plain = without_contacts(plain, skipped)
    if plain != text:
        text = _clean_characters(plain)
    return _STRAY_SPACE.sub("", text) if _SPACED_MARK.search(text) else text


def clean_name(name: str) -> str | None:
    return _clean_characters(name)[:MAX_NAME_CHARS].rstrip() or None


def _clean_characters(text: str) -> str:
    if not text.isprintable():
        text = single_spaced(text)
        if not text.isprintable():
            text = _INVISIBLE.sub(r"\1", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    return single_spaced(text) if "  " in text else text.strip()


def _cut(text: str) -> Iterator[str]:
    """Cut at the last sentence end that fits, else at the last space, else anywhere."""
    start = 0
    while len(text) - start > MAX_LINE_CHARS:
        window = text[start : start + MAX_LINE_CHARS + 1]
        *_, unfinished = split_sentences(window)
        length = len(window.rstrip()) - len(unfinished)
        if length == 0:
            length = window.rfind(" ") + 1 or MAX_LINE_CHARS
        yield window[:length].rstrip()
        start += length
    yield text[start:]
