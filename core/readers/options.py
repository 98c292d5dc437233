"""The admin's options for reading a file."""

import msgspec


class ReadOptions(msgspec.Struct, frozen=True, omit_defaults=True):
    format: str | None = None
    text_column: str | None = None
    speaker_column: str | None = None
