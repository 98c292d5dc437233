"""Packs a local folder into a zip, so that folders and archives are read by the same code."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from core.errors import Refusal
from core.limits import Limits
from core.readers.allowance import Allowance


def pack_folder(path: Path, limits: Limits) -> bytes:
    """Return the folder as a zip. The bytes are deterministic, so a hash shows whether the folder has changed."""
    allowance = Allowance(path.resolve().name, limits)
    packed = io.BytesIO()
    try:
        files = []
        for file in _visible_files(path):
            allowance.spend(size=file.stat().st_size, files=1)
            files.append(file)
        with zipfile.ZipFile(packed, "w") as archive:
            for file in sorted(files):
                # Names in a zip must be valid Unicode, but local file names need not be.
                name = file.relative_to(path).as_posix().encode(errors="replace").decode()
                archive.writestr(zipfile.ZipInfo(name), file.read_bytes(), zipfile.ZIP_DEFLATED, 1)
                allowance.check_upload(packed.tell())
    except OSError as error:
        raise Refusal(
            f"{error.filename or path} cannot be opened ({error.strerror}); check its path and permissions."
        ) from error
    return packed.getvalue()


def _visible_files(top: Path) -> Iterator[Path]:
    folders = [top]
    while folders:
        for entry in folders.pop().iterdir():
            if entry.name.startswith(".") or entry.is_symlink():
                continue
            if entry.is_dir():
                folders.append(entry)
            elif entry.is_file():  # reading a pipe or a device would never end
                yield entry
