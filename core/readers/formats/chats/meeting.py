"""A meeting's transcript, as Zoom, Teams, Google Meet or Otter saves it.

It is laid out as subtitles, a script or a table, with only running times. But real people speak in it, so its lines
get authors, as a chat's do.
"""

import re
from collections import Counter
from collections.abc import Iterator
from types import ModuleType

from core.errors import Refusal
from core.lines import Line
from core.readers.formats import subtitles, transcript
from core.readers.formats.chats.senders import is_surely_a_person, message_line
from core.readers.formats.tables import delimited, json
from core.readers.options import ReadOptions
from core.readers.reading import Reading

NAME = "chat"
LABEL = "meeting transcript"

_EDGE_CHARS = 4000
_SAMPLE_CHARS = 30_000
# What the programs write at the start or the end of a transcript.
_PROGRAM = re.compile(
    r"transcription ended after|meeting ended after|transcript was computer generated|otter\.ai|fireflies\.ai"
    r"|(?:started|stopped) transcription|meeting recording$|^#* ?\**attendees\b"
    r"|\"meeting(?:_?(?:id|title|transcripts))?\""
    r"|^[\da-f]{8}-[\da-f-]{27}(?:/\d+-\d+)?\n\d\d:",
    re.MULTILINE,
)
_TRAILER = re.compile(
    r"^.{0,60}(?:(?:Transcription|Meeting) ended after|(?:started|stopped) transcription"
    r"|This editable transcript|Transcribed by http).*",
    re.MULTILINE,
)
_RUNNING_TIME = re.compile(r"\d:\d\d|\"(?:start|begin)\w*\"")
_UNREHEARSED = re.compile(
    r"\b(?:u[mh]|mm-?hmm|you know|i mean|kind of|sort of|agenda|action items?|my screen|on mute|hear me|next week"
    r"|meeting|slides?|follow up|thanks,? every\w+)\b",
    re.IGNORECASE,
)


def recognises(text: str) -> bool:
    head = text[:_EDGE_CHARS]
    is_signed = _is_signed(f"{head[:1000]}\n{text[-300:]}")
    is_zoom = head.lstrip().startswith("WEBVTT") and "<v" not in head and head.count(": ") > head.count("-->") / 2
    is_timed = "-->" not in head and len(_RUNNING_TIME.findall(head)) > 2
    if not (is_signed or is_zoom or is_timed) or not (form := _form_of(text)):
        return False
    try:
        lines = list(form.read(text if form is json else text[:_SAMPLE_CHARS], Reading(ReadOptions())))[:1000]
    except Refusal:
        return False
    names = Counter(line.speaker for line in lines if line.speaker)
    if names.total() < 0.8 * len(lines) or not names:
        return False
    if is_signed:
        return True
    # A film's characters are in capitals or go by one name. Zoom labels every cue with an account's name.
    people = sum(
        count
        for name, count in names.items()
        if is_surely_a_person(name) and (not name.isupper() or name.startswith("SPEAKER"))
    )
    is_unrehearsed = sum(bool(_UNREHEARSED.search(line.text)) for line in lines) >= len(lines) / 10
    return people >= 0.6 * names.total() and (is_zoom or (is_unrehearsed and len(names) > 1))


def read(text: str, reading: Reading) -> Iterator[Line]:
    for line in (_form_of(text) or transcript).read(
        _TRAILER.sub("", text) if not json.recognises(text) else text, reading
    ):
        yield message_line(line.text, line.speaker or "")


def _is_signed(edges: str) -> bool:
    return _PROGRAM.search(edges.lower()) is not None


def _form_of(text: str) -> ModuleType | None:
    return next((form for form in (json, delimited, subtitles, transcript) if form.recognises(text)), None)
