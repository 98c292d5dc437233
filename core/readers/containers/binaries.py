"""Detects files that are not text, and refuses them with a message that names their type."""

import re
import unicodedata

import filetype  # type: ignore[import-untyped]

from core.readers.containers.entry import UploadEntry
from core.readers.unreadable import NOT_TEXT, OTHER_DOCUMENT, PASSWORD, Media, Unreadable

_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_ARCHIVES = frozenset({"7z", "bz2", "lz4", "rar", "tar", "xz", "zst"})
_CONTROLS_IN_TEXT = frozenset("\t\n\v\f\r\x02\x03\x0f\x1b\x1d\x1f")  # includes IRC and terminal colour codes
_SAMPLE = 8192


def refuse_binary(file: UploadEntry) -> None:
    head = file.head()
    if head.startswith(_OLD_OFFICE):
        raise Unreadable(PASSWORD if _has_stream(file, "EncryptedPackage") else OTHER_DOCUMENT)
    # Some signatures are plain letters, and "BMW" or "GIFT" may open a text.
    kind = filetype.guess(head) if _CONTROL_BYTE.search(head) else None
    if kind is None:
        return
    if kind.mime.startswith("image/"):
        raise Media("is an image; send its words as text, from an OCR tool if need be.")
    if kind.mime.startswith(("audio/", "video/")):
        raise Media("is audio or video; send its subtitles or a transcript.")
    if kind.extension in _OTHER_ARCHIVES:
        raise Unreadable(f"is a {kind.extension} archive, which Bray does not open; send it as a zip.")


def refuse_noise(text: str) -> None:
    """Refuse text with many unprintable characters. Binary data needs this check: it decodes in some code page."""
    sample = text[:_SAMPLE]
    unprintable = sum(
        sample.count(character)
        for character in set(sample) - _CONTROLS_IN_TEXT
        if unicodedata.category(character) in ("Cc", "Co")
    )
    if unprintable > 1 + len(sample) * 0.03:
        raise Unreadable(NOT_TEXT)


def is_old_spreadsheet(file: UploadEntry) -> bool:
    return file.first(len(_OLD_OFFICE)) == _OLD_OFFICE and _has_stream(file, "Workbook")


def _has_stream(file: UploadEntry, name: str) -> bool:
    """Whether an OLE file has this part. Office uses OLE for its old formats and for any file with a password."""
    return name.encode("utf-16-le") in file.read()
