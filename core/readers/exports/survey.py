"""Sorts an archive's files into those to read and those to skip."""

from core.readers.containers.entry import UploadEntry
from core.readers.exports import discord_package, logs, posts, slack
from core.readers.exports.export_file import ExportFile
from core.readers.reading import Reading

ATTACHMENTS = "attachments and other files without messages"


def survey(files: list[UploadEntry], reading: Reading) -> dict[UploadEntry, ExportFile | None]:
    """Map each file that may hold lines to its `ExportFile`, or to None if it is not part of a multi-file export."""
    if len(files) == 1:
        return {files[0]: None}
    parts: dict[UploadEntry, ExportFile] = {}
    loose = files
    for find in (slack.find, discord_package.find, posts.find, logs.find):
        export = find(loose, reading)
        parts |= export.parts
        loose = [file for file in loose if file not in export.parts and file not in export.others]
    if left := len(files) - len(parts) - len(loose):
        reading.skipped[ATTACHMENTS] += left
    return parts | dict.fromkeys(loose)
