"""The line: one utterance, the unit that readers produce, the store keeps and models learn."""

import msgspec


class Line(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """After a reader has cleaned it, `text` is not empty and its only white space is single spaces between words."""

    text: str
    speaker: str | None = None
    # A real person wrote this line if and only if it has an author: "discord:812", "whatsapp:Bob".
    author: str | None = None
    message: str | None = None  # the platform's message id
    time: float | None = None  # seconds since 1970
    thread: str | None = None  # the thread's id, for a line from a learned channel
    local: bool = False  # the file gave `time` without a zone, and it is kept as if it were UTC
