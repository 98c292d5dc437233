"""Slack's export: a folder for each chat, a file for each day, and lists of the members and the chats."""

import re
from functools import partial
from pathlib import PurePosixPath

import msgspec

from core.readers.containers.entry import UploadEntry
from core.readers.exports.export_file import ChatExport, ExportFile, listed
from core.readers.formats.chats import slack
from core.readers.formats.chats.chat import DIRECT, PRIVATE, UNLISTED, ExportedChat
from core.readers.reading import Reading

_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_DIRECT_FOLDER = re.compile(r"D[A-Z\d]{6,}|mpdm-.*")
_PUBLIC_LIST, _PRIVATE_LIST = "channels.json", "groups.json"
_USER_LISTS = ("users.json", "org_users.json")


class _Channel(msgspec.Struct):
    name: str
    is_private: bool = False


def find(files: list[UploadEntry], reading: Reading) -> ChatExport:
    days = [file for file in files if _DAY.fullmatch(file.path.name)]
    roots: set[PurePosixPath] = set()
    for day in days:
        if day.path.parent.parent not in roots and slack.recognises(day.opening()):
            roots.add(day.path.parent.parent)
    if not roots:
        return ChatExport()
    lists = [file for file in files if file.path.name in (*_USER_LISTS, _PUBLIC_LIST, _PRIVATE_LIST)]
    users = {
        user.id: user for file in lists if file.path.name in _USER_LISTS for user in listed(file, slack.User, reading)
    }
    public = {
        file.path.parent / channel.name
        for file in lists
        if file.path.name == _PUBLIC_LIST
        for channel in listed(file, _Channel, reading)
        if not channel.is_private
    }
    whole = {file.path.parent for file in lists}
    read = partial(slack.read, users=users)
    parts = {
        day: ExportFile(slack, read, _chat(day.path.parent, public, whole))
        for day in days
        if day.path.parent.parent in roots
    }
    return ChatExport(parts, {file for file in files if not whole.isdisjoint(file.path.parents)})


def _chat(folder: PurePosixPath, public: set[PurePosixPath], whole: set[PurePosixPath]) -> ExportedChat:
    """Return a folder's chat with its privacy. Folders all look alike, so only a listed channel counts as public."""
    if folder in public:
        return ExportedChat(str(folder))
    if _DIRECT_FOLDER.fullmatch(folder.name):
        return ExportedChat(str(folder), DIRECT)
    return ExportedChat(str(folder), PRIVATE if folder.parent in whole else UNLISTED)
