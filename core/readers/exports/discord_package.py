"""Discord's data package: Account/user.json, and a folder under Messages for each channel."""

from functools import partial

import msgspec

from core.readers.containers.entry import UploadEntry
from core.readers.exports.export_file import ChatExport, ExportFile, listed
from core.readers.formats.chats import discord_package
from core.readers.formats.chats.chat import DIRECT, PRIVATE, UNLISTED, ExportedChat
from core.readers.formats.chats.discord_package import Owner
from core.readers.reading import Reading

_MESSAGES = ("messages.json", "messages.csv")
_PERSONAL_FOLDERS = ("Account", "account", "Activity", "activity", "Servers", "servers")
_PRIVACY = {"DM": DIRECT, "1": DIRECT, "GROUP_DM": DIRECT, "3": DIRECT, "PRIVATE_THREAD": PRIVATE, "12": PRIVATE}


class _Channel(msgspec.Struct):
    type: str | int


def find(files: list[UploadEntry], reading: Reading) -> ChatExport:
    channels = {file.path.parent: file for file in files if file.path.name == "channel.json"}
    chats = [
        file
        for file in files
        if file.path.name in _MESSAGES and (file.path.parent in channels or discord_package.recognises(file.opening()))
    ]
    if not chats:
        return ChatExport()
    # Folder names are localised, so the package is detected by its structure.
    folders = {file.path.parent.parent for file in chats}
    roots = {folder.parent for folder in folders}
    accounts = {file: listed(file, Owner, reading) for file in files if file.path.name == "user.json"}
    owners = {file.path.parent.parent: owner for file, found in accounts.items() for owner in found}
    parts = {}
    for file in chats:
        folder = file.path.parent
        listing = listed(channels[folder], _Channel, reading) if folder in channels else []
        privacy = _PRIVACY.get(str(listing[0].type)) if listing else UNLISTED
        owner = next((owners[above] for above in file.path.parents if above in owners), None)
        parts[file] = ExportFile(
            discord_package, partial(discord_package.read, owner=owner), ExportedChat(str(folder), privacy)
        )
    whole = {
        *(root for root in roots if root in owners),
        *(file.path.parent for file in chats if file.path.parent in channels),
        *(root / name for root in roots for name in _PERSONAL_FOLDERS),
    }
    others = {
        file
        for file in files
        if not whole.isdisjoint(file.path.parents) or (file.path.name == "index.json" and file.path.parent in folders)
    }
    return ChatExport(parts, others | set(accounts))
