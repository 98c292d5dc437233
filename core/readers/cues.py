"""Parses a subtitle file into cues, with their markup removed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise

import pysubs2

from core.errors import Refusal
from core.text.cleaning import single_spaced
from core.text.markup import unescaped

_TIME = r"(?:\d{1,2}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,3})?"
# Matches anywhere in a row, which subtitle libraries do not, because pasted files lose their line breaks.
TIMING = re.compile(
    rf"(?=[\[\d])\[?({_TIME})"
    rf"(?:[ \t]{{0,8}}(?:-{{1,2}} ?>|--&gt;|[–—]>|→)[ \t]{{0,8}}|(?<=:\d\d\.\d{{3}}),(?=\d:))({_TIME})\]?"
    r"(?:[ \t]++(?:align|position|line|size|vertical|region|[XY][12]):\S++)*+"
)
STYLED = re.compile(
    r"^(?:\[Script Info\]|\[Events\]|Dialogue: ?[^,\n]{1,12},\d:\d\d:\d\d)", re.MULTILINE | re.IGNORECASE
)
FRAMED = re.compile(r"\s*+(?:\{\d++\}\{\d++\}.*+\n?){2}")

_EVENT = re.compile(
    r"^Dialogue:[^,\n]*+,((?: ?\d\d?:\d\d:\d\d\.\d{1,3},){2}[^,\n]*+,[^,\n]*+)(?:,[^,\n]*+){4},(.*)",
    re.MULTILINE,
)
_COMMENT = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*+(?:\n.++)*+")
_IDENTIFIER = re.compile(r"\n\n.++\n\Z|\s[\da-f]{8}-[\da-f-]{27}[/\d-]*+\s*+\Z")
_NUMBER = re.compile(r"\n[^\S\n]*+\ufeff?\d++\s*+\Z|(?<!\d)\d++[^\S\n]*+\n?\Z")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>")
_TAG = re.compile(
    r"<rt>[^<]*+</rt>|</?[a-zA-Z][^<>]*+>|< ?/? ?(?:[ibu]|font\b[^<>]*+) ?>"
    r"|<\d[\d:.]*+>|</>|\{(?:\\|[a-zA-Z]:)[^{}]*+\}"
)
_ROW_BREAK = re.compile(r"\\[Nn]|<[Bb][Rr] ?/?>")
_OVERRIDE = re.compile(r"\{[^{}]*+\}")
_DRAWING = re.compile(r"\\p[1-9]|(?:^|\})m(?: -?[\d.]++){2} [lb] -?\d")
_KARAOKE = re.compile(r"\\[kK][fo]?\d")


@dataclass(slots=True)
class Cue:
    start: float  # seconds
    end: float
    text: str  # its rows are not empty, and have single spaces
    speaker: str | None = None
    track: str = ""  # cues of different tracks, such as a song and its translation, never join
    is_sung: bool = False
    opens_turn: bool = False  # a dash or a label says that someone else speaks


def timed_cues(text: str) -> Iterator[Cue]:
    """Yield the cues of a SubRip, WebVTT or YouTube SBV file."""
    firsts = list(islice(TIMING.finditer(text), 5))
    numbers = sum(bool(_NUMBER.search("\n" + text[: timing.start()][-20:])) for timing in firsts)
    is_numbered = numbers > len(firsts) / 2
    is_vtt = "WEBVTT" in text[:200] or any("." in timing[1] for timing in firsts)
    for timing, following in pairwise(chain(TIMING.finditer(text), [None])):
        assert timing is not None
        body = _COMMENT.sub("", text[timing.end() : following.start() if following else None])
        if following:
            body = _without_identifier(body, is_numbered, is_vtt)
        start, end = _seconds(timing[1]), _seconds(timing[2])
        unvoiced, *voiced = _VOICE.split(body)
        for speaker, words in (None, unvoiced), *zip(voiced[::2], voiced[1::2], strict=True):
            if words := _plain(words):
                yield Cue(start, end, words, speaker and _plain(speaker))


def styled_cues(text: str) -> Iterator[Cue]:
    """Yield the cues of a SubStation Alpha or MicroDVD file."""
    try:
        if FRAMED.match(text):
            events = pysubs2.SSAFile.from_string(text, format_="microdvd", fps=25)
        else:
            events = pysubs2.SSAFile.from_string(_events_only(text), format_="ass")
    except (pysubs2.Pysubs2Error, ValueError, LookupError, ArithmeticError) as error:
        raise Refusal("These subtitles are damaged, so save them again as SRT or ASS and upload that.") from error
    for event in events:
        words = _plain(_OVERRIDE.sub("", event.text))
        if words and not event.is_comment and not _DRAWING.search(event.text):
            is_sung = _KARAOKE.search(event.text) is not None
            yield Cue(event.start / 1000, event.end / 1000, words, event.name.strip() or None, event.style, is_sung)


def _events_only(text: str) -> str:
    """Rebuild an ASS file from its well-formed cues, so that one bad style, margin or cue does not fail it all."""
    return "\n".join(["[Events]", *(f"Dialogue: 0,{match[1]},0,0,0,,{match[2]}" for match in _EVENT.finditer(text))])


def _without_identifier(body: str, is_numbered: bool, is_vtt: bool) -> str:
    """Drop the next cue's number or name, which ends the text between two timings."""
    if is_vtt and (identifier := _IDENTIFIER.search(body)):
        return body[: identifier.start()]
    return _NUMBER.sub("", body) if is_numbered else body


def _plain(text: str) -> str:
    text = _TAG.sub("", _ROW_BREAK.sub("\n", text)).replace("\\h", " ")
    if "&" in text:
        text = _TAG.sub("", unescaped(text))
    return "\n".join(filter(None, map(single_spaced, text.split("\n"))))


def _seconds(time: str) -> float:
    parts = time.replace(",", ".").split(":")[:3]
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(parts)))
