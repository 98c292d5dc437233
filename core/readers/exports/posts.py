"""Finds the archive that X or Reddit gives a user. Only their posts are read, not their messages, likes or logins."""

import re

from core.readers.containers.entry import UploadEntry
from core.readers.exports.export_file import ChatExport
from core.readers.reading import Reading

# A file that marks each site's archive, and the files of posts beside it.
_ARCHIVES = {
    "account.js": re.compile(r"tweets?(?:-part\d+)?\.js"),
    "account_gender.csv": re.compile(r"(?:comments|posts)\.csv"),
    "comment_votes.csv": re.compile(r"(?:comments|posts)\.csv"),
}


def find(files: list[UploadEntry], reading: Reading) -> ChatExport:
    export = ChatExport()
    for mark in files:
        if posts := _ARCHIVES.get(mark.path.name):
            top = mark.path.parent.parent if mark.path.parent.name == "data" else mark.path.parent
            inside = [file for file in files if file.path.is_relative_to(top)]
            if any(posts.fullmatch(file.path.name) for file in inside):
                export.others.update(file for file in inside if not posts.fullmatch(file.path.name))
    return export
