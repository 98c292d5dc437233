"""Extracts the character card that a PNG carries, as base64 JSON in a text chunk."""

import base64
import struct

from core.readers.decoding import decode
from core.readers.unreadable import reporting_damage

MAGIC = b"\x89PNG\r\n\x1a\n"
_KEYWORDS = (b"ccv3", b"chara")  # a version 3 card also carries a version 2 copy, for older programs
_CHUNK_HEADER = struct.Struct(">I4s")
_CHECKSUM_BYTES = 4
_MOST_CHUNKS = 100_000


def card_in(data: bytes) -> str | None:
    """Return the card's JSON, or None for an ordinary picture. The pixels are never decoded."""
    texts, start = {}, len(MAGIC)
    for _ in range(_MOST_CHUNKS):
        if start + _CHUNK_HEADER.size > len(data):
            break
        size, kind = _CHUNK_HEADER.unpack_from(data, start)
        start += _CHUNK_HEADER.size
        if kind in (b"tEXt", b"iTXt"):
            keyword, _, text = data[start : start + size].partition(b"\0")
            texts[keyword.lower()] = text.rpartition(b"\0")[2]
        start += size + _CHECKSUM_BYTES
    with reporting_damage():
        return next((decode(base64.b64decode(texts[key] + b"==")) for key in _KEYWORDS if key in texts), None)
