"""Finds exports that have one file for each chat, with that chat's attachments beside it."""

import re
from pathlib import PurePosixPath

from core.readers.containers.entry import UploadEntry
from core.readers.decoding import decode
from core.readers.exports.export_file import ChatExport, ExportFile
from core.readers.formats import Format, app_format
from core.readers.formats.chats import discord_csv, discord_json, discord_text, telegram, whatsapp
from core.readers.formats.chats.chat import DIRECT, PRIVATE, ExportedChat
from core.readers.reading import Reading
from core.readers.unreadable import Unreadable

_EXPORTER: tuple[Format, ...] = (discord_json, discord_csv, discord_text)
_TELEGRAM_FOLDERS = tuple(
    """
    chats contacts files lists photos profile_pictures stickers stories video_files
    """.split()  # noqa: SIM905
)
_DIRECT = re.compile(r'^Direct Messages - |^Guild: Direct Messages\s*$|"type":\s*"Direct\w*Chat"', re.MULTILINE)
_PRIVATE = re.compile(r'"type":\s*"GuildPrivateThread"')
_PART_NUMBER = re.compile(r" \[part \d+\]")


def find(files: list[UploadEntry], reading: Reading) -> ChatExport:
    export = ChatExport()
    attached: set[PurePosixPath] = set()
    for file in files:
        opening = file.opening()
        form = app_format(opening)
        if form in _EXPORTER:
            export.parts[file] = ExportFile(form, form.read, _discord_chat(file.path, opening))
            attached.add(file.path.parent / f"{_PART_NUMBER.sub('', file.path.name)}_Files")
        elif form is telegram:
            attached.update(file.path.parent / name for name in _TELEGRAM_FOLDERS)
        elif form is whatsapp:
            attached.update(file.path.parent / name for name in _sent_in_whatsapp(file))
    if attached:
        export.others = {file for file in files if not attached.isdisjoint((file.path, *file.path.parents))}
    return export


def _discord_chat(path: PurePosixPath, opening: str) -> ExportedChat:
    """Return the chat that a DiscordChatExporter file holds. A CSV file identifies it only in its file name."""
    described = f"{path.name}\n{opening}"
    privacy = DIRECT if _DIRECT.search(described) else PRIVATE if _PRIVATE.search(described) else None
    return ExportedChat(_PART_NUMBER.sub("", str(path)), privacy)


def _sent_in_whatsapp(file: UploadEntry) -> set[str]:
    try:
        return whatsapp.attachments(decode(file.read()))
    except Unreadable:  # reported when the file is read
        return set()
