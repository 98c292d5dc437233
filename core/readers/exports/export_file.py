"""Types that describe the files of a chat export, and a reader for its index files."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from core.lines import Line
from core.readers.containers.entry import UploadEntry
from core.readers.decoding import decode
from core.readers.formats import Format
from core.readers.formats.chats.chat import ExportedChat
from core.readers.formats.chats.messages import typed
from core.readers.formats.json_text import records_in
from core.readers.reading import Reading
from core.readers.unreadable import Unreadable


@dataclass(frozen=True)
class ExportFile:
    """A file of messages, with a reader that is bound to the export's metadata, such as its user list."""

    format: Format
    read: Callable[[str, Reading], Iterator[Line]]
    chat: ExportedChat


@dataclass
class ChatExport:
    parts: dict[UploadEntry, ExportFile] = field(default_factory=dict)
    others: set[UploadEntry] = field(default_factory=set)  # lists of members, settings, attachments: never read as text


def listed[T](file: UploadEntry, kind: type[T], reading: Reading) -> list[T]:
    """Return the records of one of the export's JSON index files. A damaged file is reported and gives none."""
    try:
        return list(typed(records_in(decode(file.read()), reading), kind, reading))
    except Unreadable as cause:
        reading.problems.append(f"{file.path} {cause}")
        return []
