"""Chooses the reader for a text: the one that the admin names, or the first that recognises it."""

from core.errors import Refusal
from core.readers.formats import CHATS, FORMATS, SCRIPTS, TABLES, Format, chat_format
from core.readers.formats.chats import table
from core.readers.options import ReadOptions
from core.readers.unreadable import Unreadable

_NAMES = sorted({form.NAME for form in FORMATS})
_ALIASES = {
    "srt vtt webvtt ass ssa subtitle subs captions": ("subtitles",),
    "tsv": ("csv",),
    "jsonl ndjson markov-discord": ("json",),
    "table": ("json", "csv"),
    "script": tuple(form.NAME for form in SCRIPTS),
    "fdx tei": ("xml",),
    "rpy": ("renpy",),
    "lrc": ("lyrics",),
    "text txt plain markdown md": ("prose",),
    "book story": ("novel", "prose"),
    "discordchatexporter": ("discord",),
    "chat": tuple(form.NAME for form in CHATS),
    "auto zip gzip gz pdf docx epub html xlsx parquet wikitext": (),  # containers are always detected
}
_MEANINGS = {name: (name,) for name in _NAMES} | {
    alias: names for aliases, names in _ALIASES.items() for alias in aliases.split()
}


def asked_formats(options: ReadOptions) -> list[Format]:
    """Return the formats that `--format` may mean, or an empty list if the format is to be detected."""
    asked = (options.format or "auto").strip().lstrip(".").lower()
    if asked not in _MEANINGS:
        raise Refusal(f'There is no format "{options.format}"; leave --format out, or use one of {", ".join(_NAMES)}.')
    return [form for form in FORMATS if form.NAME in _MEANINGS[asked]]


def choose_format(text: str, options: ReadOptions) -> Format:
    asked = asked_formats(options)
    if chat := chat_format(text, options):
        check_chat(chat, options)
        return chat
    candidates = asked or (TABLES if options.text_column else FORMATS[len(CHATS) :])
    return next((form for form in candidates if form.recognises(text)), candidates[-1])


def check_chat(chat: Format, options: ReadOptions) -> None:
    """Refuse a `--format` that would read a chat as something else, which would drop real people's authorship."""
    asked = asked_formats(options)
    is_table_as_asked = chat is table and any(form in TABLES for form in asked)
    if asked and chat not in asked and not is_table_as_asked:
        raise Unreadable(f"is a chat export ({chat.LABEL}) and is read only as one; leave --format out.")
