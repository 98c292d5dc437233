"""Errors and messages for a file that cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.errors import Refusal


class Unreadable(Refusal):
    """One file cannot be read. The message is shown after the file's name, so it starts like "is empty; ..."."""


class Media(Unreadable):
    """The file is a picture or a recording. It is not reported as a problem if it comes with a chat export."""


PASSWORD = "is protected by a password; save a copy without one and send that."
DAMAGED = "is damaged or cut short; download or export it again."
NOT_TEXT = "is not text, or mixes encodings; send it as UTF-8 text, PDF, DOCX or EPUB."
OTHER_DOCUMENT = "is a kind of document that Bray does not read; save it as DOCX, PDF or plain text."


@contextmanager
def reporting_damage() -> Iterator[None]:
    """Turn any error but a `Refusal` into "damaged", since container libraries raise all kinds for a bad file."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        raise Unreadable(DAMAGED) from error
