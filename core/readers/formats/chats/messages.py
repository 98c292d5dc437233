"""Helpers shared by the chat readers: parsing records, filtering messages and reading times."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

import msgspec

from core.lines import Line
from core.readers.formats.chats.stamps import Stamp, whole_stamp
from core.readers.formats.chats.times import with_times
from core.readers.formats.json_text import records_in
from core.readers.reading import Reading

BOTS = "bot messages"
NOTICES = "system notices"
MEDIA = "media placeholders"

_CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)
# Marks that also open ordinary messages, as in "-ish" or ".bashrc is missing", make a command only of a few words.
_BOT_COMMAND = re.compile(
    r"(?:!!?|;;|[a-z]{1,2}!)[a-zA-Z]{2}[\w-]{0,20}+(?:\s|$)|[$.?/+%;,=-][a-z]{1,20}+(?: \S++){0,2}+\s*+$"
)
_QUOTE_MARK = re.compile(r"^>(?:>>)? ", re.MULTILINE)
_PLACEHOLDER = re.compile(
    r"[\[<](?:photo|image|picture|sticker|video|file|voice message|audio|gif|media omitted|attachment|contact|location"
    r"|写真|スタンプ|動画|图片|表情|视频|语音|照片|貼圖)[\]>]|사진|이모티콘|동영상"
    r"|\[(?:deleted|removed)\]"
    r"|Liked a message|Reacted .{1,12} to .{1,60}|.{1,60} (?:sent (?:an attachment|a photo)|unsent a message)\.?",
    re.IGNORECASE,
)
_EXCERPTS = 8
_EXCERPT_CHARS = 8000


def typed[T](records: Iterable[object], kind: type[T], reading: Reading) -> Iterator[T]:
    """Convert each record to `kind`, skipping and counting those that are invalid."""
    for record in records:
        try:
            yield msgspec.convert(record, kind, strict=False)
        except msgspec.ValidationError:
            reading.skipped["damaged records"] += 1


def messages_in[T](text: str, kind: type[T], reading: Reading) -> Iterator[T]:
    """Yield the messages of a JSON list, or of an object's "messages" list."""
    for record in records_in(text, reading):
        messages = record.get("messages") if isinstance(record, dict) else None
        yield from typed(messages if isinstance(messages, list) else [record], kind, reading)


def spoken(lines: Iterable[Line], reading: Reading) -> Iterator[Line]:
    """Strip code blocks and quote marks, and drop commands to bots and messages that have no text."""
    for line in lines:
        if not line.text.strip():
            reading.skipped[MEDIA] += 1
            continue
        if _BOT_COMMAND.match(line.text):
            reading.skipped["commands to bots"] += 1
            continue
        if "```" in line.text:
            line.text, count = _CODE_BLOCK.subn(" ", line.text)
            if count:
                reading.skipped["code blocks"] += count
        if "> " in line.text:
            line.text = _QUOTE_MARK.sub("", line.text)
        if line.text.strip():
            yield line


def without_placeholders(lines: Iterable[Line], reading: Reading) -> Iterator[Line]:
    """Drop the placeholders that many apps write for a picture or a reaction."""
    return without_matching(lines, _PLACEHOLDER, MEDIA, reading)


def without_matching(lines: Iterable[Line], pattern: re.Pattern[str], reason: str, reading: Reading) -> Iterator[Line]:
    """Drop the lines that `pattern` matches whole, and count them as skipped for `reason`."""
    for line in lines:
        if pattern.fullmatch(line.text):
            reading.skipped[reason] += 1
        else:
            yield line


def excerpts(text: str, hint: re.Pattern[str]) -> Iterator[str]:
    """Yield samples of whole rows around matches of `hint` throughout the text, so a long preamble hides nothing."""
    step = max(_EXCERPT_CHARS, len(text) // _EXCERPTS)
    position = 0
    while found := hint.search(text, position):
        start = position if found.start() - position < _EXCERPT_CHARS / 2 else found.start() - _EXCERPT_CHARS // 2
        start = text.rfind("\n", position, start) + 1 or start
        end = start + _EXCERPT_CHARS
        if end < len(text) and (row_end := text.rfind("\n", found.end(), end)) > 0:
            end = row_end
        yield text[start:end]
        position = end + 1
        if step > _EXCERPT_CHARS:
            # Always sample the end of the text, which may be all that follows a long preamble.
            next_start = min(start + step, len(text) - _EXCERPT_CHARS)
            position = max(position, text.find("\n", next_start) + 1 or len(text))


def entries(text: str, heading: re.Pattern[str]) -> Iterator[tuple[re.Match[str], str]]:
    """Yield each heading of a text log, with the text up to the next heading."""
    before = None
    for match in heading.finditer(text):
        if before:
            yield before, text[before.end() : match.start()]
        before = match
    if before:
        yield before, text[before.end() :]


def moment(timestamp: str) -> float | None:
    """Convert an ISO timestamp to Unix time. Return None if it is invalid or has no time zone."""
    try:
        time = datetime.fromisoformat(timestamp)
    except ValueError:
        return None
    return time.timestamp() if time.tzinfo else None


def with_written_times(messages: Iterable[tuple[Line, str]]) -> list[Line]:
    """Parse each line's written timestamp, in any format, and set the line's time unless it already has one."""
    return with_times((line, (line.time is None and whole_stamp(written)) or Stamp()) for line, written in messages)


def seconds(timestamp: str | float | None) -> float | None:
    return float(str(timestamp)) if re.fullmatch(r"\d{1,11}(?:\.\d+)?", str(timestamp)) else None
