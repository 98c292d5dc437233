"""Keeps an archive's private chats out, whichever apps they come from."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from core.lines import Line
from core.readers.formats import Format
from core.readers.formats.chats import discord, slack, telegram, whatsapp
from core.readers.formats.chats.chat import UNLISTED, ExportedChat, privacy_by_size, readable
from core.readers.reading import Reading

# One chat may have a file for each day, or numbered parts.
_DAY_OR_PART = re.compile(r"(?<!\d)(?:19|20)\d\d[-_./]?[01]\d[-_./]?[0-3]\d(?!\d)|(?<=message)s?_?\d*(?=\.\w+$)")


@dataclass
class Chats:
    """The chats of one archive. Most files show whether theirs is private only once they have been read."""

    known: set[ExportedChat]
    _unsure: dict[str, list[Line]] = field(default_factory=dict)  # chats whose privacy is judged by their sender count

    def add(self, path: PurePosixPath, form: Format, text: str, lines: list[Line]) -> str:
        """Record a chat file that is not part of a multi-file export, and return its chat's id."""
        id = str(path) if form in (telegram, whatsapp) else _DAY_OR_PART.sub("", str(path))
        if form is telegram:
            self.known.add(ExportedChat(id, telegram.privacy(text)))
        elif form is slack:
            self.known.add(ExportedChat(id, UNLISTED))
        elif form.NAME == discord.NAME or "/#" in id or (form is whatsapp and whatsapp.has_group_notice(text)):
            self.known.add(ExportedChat(id))
        else:
            self._unsure.setdefault(id, []).extend(lines)
        return id

    def readable_ids(self, reading: Reading) -> set[str]:
        chats = self.known | {ExportedChat(id, privacy_by_size(lines)) for id, lines in self._unsure.items()}
        return {chat.id for chat in readable(chats, reading)}
