"""Decodes bytes to text, detecting the encoding."""

import chardet

# Short files fit many code pages, so only Unicode encodings and Windows code pages are considered.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (932, 949, 950, 1250, 1251, 1252, 1253, 1254, 1255, 1256)),
    "gb18030",
]


def decode(data: bytes) -> str:
    """Return text with "\\n" line ends and no BOM. Binary data decodes to garbage, which the caller refuses."""
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    return with_plain_line_ends(data.decode(encoding or "utf-8", "replace")).lstrip("\ufeff")


def with_plain_line_ends(text: str) -> str:
    for line_end in "\r\r\n", "\r\n", "\r":
        text = text.replace(line_end, "\n")
    return text
