"""The text formats, one module each, and the order in which they are tried."""

from collections.abc import Iterator
from typing import Protocol

from core.lines import Line
from core.readers.formats import (
    bray,
    card,
    fountain,
    lyrics,
    novel,
    play,
    prose,
    quotations,
    renpy,
    screenplay,
    subtitles,
    transcript,
    xml_script,
)
from core.readers.formats.chats import (
    discord_csv,
    discord_json,
    discord_package,
    discord_text,
    irc,
    log,
    meeting,
    slack,
    table,
    telegram,
    whatsapp,
)
from core.readers.formats.tables import delimited, json
from core.readers.options import ReadOptions
from core.readers.reading import Reading


class Format(Protocol):
    NAME: str  # what --format takes; Discord's exports share one
    LABEL: str  # what the admin is shown

    def recognises(self, text: str) -> bool: ...

    def read(self, text: str, reading: Reading) -> Iterator[Line]: ...


APPS: tuple[Format, ...] = (discord_json, slack, telegram, discord_package, discord_csv, irc, discord_text, whatsapp)
CHATS: tuple[Format, ...] = (*APPS, table, log, meeting)
TABLES: tuple[Format, ...] = (json, delimited)
SCRIPTS: tuple[Format, ...] = (fountain, screenplay, play, transcript)
FORMATS: tuple[Format, ...] = (
    *CHATS,
    bray,
    card,
    xml_script,
    renpy,
    *TABLES,
    subtitles,
    lyrics,
    *SCRIPTS,
    quotations,
    novel,
    prose,
)


def app_format(text: str) -> Format | None:
    """Return the app-specific reader that recognises the text, if there is one."""
    return next((form for form in APPS if form.recognises(text)), None)


def chat_format(text: str, options: ReadOptions) -> Format | None:
    if bray.recognises(text):
        return None
    if app := app_format(text):
        return app
    if card.recognises(text) or xml_script.recognises(text):  # a lorebook or a revision may have names and dates
        return None
    if table.recognises(text, options):
        return table
    if not json.recognises(text) and log.recognises(text):
        return log
    return meeting if meeting.recognises(text) else None
