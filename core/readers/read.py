"""The readers' entry point: turns an upload's bytes into lines."""

import logging
from heapq import nlargest
from pathlib import PurePosixPath
from typing import NamedTuple

from core.errors import Refusal
from core.limits import Limits
from core.lines import Line
from core.logs import log_bug
from core.readers.allowance import Allowance, OverLimit
from core.readers.choosing import asked_formats, check_chat, choose_format
from core.readers.containers import png
from core.readers.containers.documents import text_of
from core.readers.containers.entry import UploadEntry
from core.readers.containers.unpacking import unpack
from core.readers.dialogue.cast import unify_speakers
from core.readers.dialogue.false_speakers import without_false_speakers
from core.readers.doubts import doubt_about
from core.readers.exports.export_file import ExportFile
from core.readers.exports.privacy import Chats
from core.readers.exports.survey import ATTACHMENTS, survey
from core.readers.formats import CHATS, SCRIPTS, TABLES, Format, card
from core.readers.formats.chats import page
from core.readers.formats.chats.chat import DIRECT, PRIVATE, UNLISTED
from core.readers.layout import size_without_indents
from core.readers.options import ReadOptions
from core.readers.reading import Reading
from core.readers.unreadable import Media, Unreadable
from core.text.cleaning import clean_lines, clean_name

log = logging.getLogger(__name__)

_FILES_DOUBTED = 20  # the largest of an archive, which are checked for signs of a misreading
_FAULT = "could not be read, through a fault in Bray; try it in another format."
_ONE_CHAT = "send a chat by itself to have it read"
_NEXT_STEP = "check that it is the right file"


def read_file(name: str, data: bytes, options: ReadOptions, limits: Limits) -> Reading:
    """Read a file of any format, or an archive of them. Raises only `Refusal`."""
    try:
        return _read_upload(name, data, options, limits)
    except Refusal:
        raise
    except Exception as error:
        log_bug(log, "to open an upload", error)
        raise Refusal(f"{name} {_FAULT}") from error


def _read_upload(name: str, data: bytes, options: ReadOptions, limits: Limits) -> Reading:
    asked_formats(options)  # refuse an unknown format before doing any work
    allowance = Allowance(name, limits)
    allowance.check_upload(len(data))
    files = list(unpack(UploadEntry.of(PurePosixPath(name), data), allowance))
    reading = Reading(options)
    media = []
    parts = survey(files, reading)
    chats = Chats({part.chat for part in parts.values() if part})
    has_many_chats = len(chats.known) > 1
    results = []
    for file, part in parts.items():
        if part and part.chat.privacy and has_many_chats:
            continue
        try:
            results.append(_read_one(file, part, reading, allowance, chats if len(files) > 1 else None))
        except Media as cause:
            media.append(f"{file.path} {cause}")
        except Unreadable as cause:
            reading.problems.append(f"{file.path} {cause}")
    allowed = {None, *chats.readable_ids(reading)}
    for result in results:
        if result.lines and result.chat in allowed:
            reading.lines += result.lines
            reading.formats[result.form.LABEL] += 1
    reading.doubts += filter(None, map(_doubt, nlargest(_FILES_DOUBTED, results, key=lambda result: result.size)))
    if media and any(line.author for line in reading.lines):
        reading.skipped[ATTACHMENTS] += len(media)
    else:
        reading.problems += media
    if not reading.lines:
        raise _nothing_read(name, len(files), reading)
    for line in reading.lines if reading.full_names else ():
        if line.speaker in reading.full_names and not line.author:
            line.speaker = clean_name(reading.full_names[line.speaker])
    unify_speakers(reading.lines, keep={one.name for one in reading.cards} | reading.settled_names)
    return reading


class _FileLines(NamedTuple):
    path: PurePosixPath
    size: int  # of its text, in characters, without indents
    chat: str | None  # the chat's id, if the file is a chat in an archive
    form: Format
    lines: list[Line]


def _doubt(file: _FileLines) -> str | None:
    doubt = doubt_about(file.lines, is_table=file.form in TABLES, script_size=file.size if file.form in SCRIPTS else 0)
    return doubt and f"{file.path} {doubt}"


def _read_one(
    file: UploadEntry, part: ExportFile | None, reading: Reading, allowance: Allowance, chats: Chats | None
) -> _FileLines:
    try:
        text = text_of(file, allowance)
        if not text or text.isspace():
            raise Unreadable(f"is empty; {_NEXT_STEP}.")
        if part:
            check_chat(part.format, reading.options)
        elif rows := page.chat_in(file):
            text = rows
        form = part.format if part else choose_format(text, reading.options)
        lines = clean_lines((part or form).read(text, reading), reading.skipped)
        if form in (*SCRIPTS, *TABLES):
            lines = without_false_speakers(lines, reading)
        if form is card and lines and file.head().startswith(png.MAGIC):
            reading.cards[-1].picture = file.read()
        chat = part.chat.id if part else None
        if chats and not part and lines and form in CHATS:
            chat = chats.add(file.path, form, text, lines)
    except (Unreadable, OverLimit):
        raise
    except Refusal as refusal:
        raise Unreadable(f"could not be read: {refusal}") from refusal
    except Exception as error:
        log_bug(log, "to read a file", error)
        raise Unreadable(_FAULT) from error
    if not lines and not part:  # an export's file for a day without messages is not an error
        raise Unreadable(f"has no lines to learn from when read as {form.LABEL}; {_NEXT_STEP}.")
    return _FileLines(file.path, size_without_indents(text), chat, form, lines)


def _nothing_read(name: str, files: int, reading: Reading) -> Refusal:
    skipped = ", ".join(f"{noun}: {count:,}" for noun, count in reading.skipped.most_common(4))
    note = f" (skipped {skipped})" if skipped else ""
    if not reading.problems and not reading.skipped.keys().isdisjoint((DIRECT, PRIVATE, UNLISTED)):
        return Refusal(f"{name} has no public chat to learn from{note}; {_ONE_CHAT}.")
    if not reading.problems:
        return Refusal(f"{name} has no lines to learn from{note}; {_NEXT_STEP}.")
    first = reading.problems[0].replace(f"; {_NEXT_STEP}", f"{note}; {_NEXT_STEP}")
    if files == 1 and not reading.skipped.keys().isdisjoint((DIRECT, PRIVATE)):
        first = first.replace(_NEXT_STEP, _ONE_CHAT)
    return Refusal(first if files == 1 else f"Nothing in {name} could be read: {first}")
