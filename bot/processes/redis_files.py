"""Recognises and repairs damage to the append-only files of Bray's own Redis.

There are three kinds: a base file with a snapshot, incremental files with each write since, and a manifest that lists
them. Redis 7.0 and 8.8 word their complaints alike.
"""

import mmap
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from core.errors import Refusal

_FILES = "appendonlydir"
_MANIFEST = "appendonly.aof.manifest"
_COPY_PREFIX = "damaged-"
_NAME = re.compile(r"appendonly\.aof\.(\d+)\.(base\.(?:rdb|aof)|incr\.aof)")
# The base file, any files that await deletion, and the incremental files. Redis 8 adds offsets to a row.
_ROW = rb"(?:file \S+ seq \d+ type %b(?: \S+ \S+)*\n)"
_WHOLE_MANIFEST = re.compile(_ROW % b"b" + _ROW % b"h" + b"*" + _ROW % b"i" + b"+")
_UNREADABLE = re.compile(
    rb"(?:Bad file format|Unknown command '(?P<command>.*?)') reading the append only file (?P<file>[\w./]+)"
    rb"|Unexpected end of file reading the append only file (?P<short>[\w./]+)"
    rb"|Unable to obtain the AOF file (?P<missing>.+?) length\. stat: No such file",
    re.DOTALL,
)
_BAD_BASE = re.compile(
    rb"Internal error in RDB|Wrong RDB checksum|RDB CRC error|RDB has duplicated key"
    rb"|Error reading the RDB (?:base|preamble)"
)
_BAD_MANIFEST = re.compile(rb"FATAL AOF MANIFEST FILE ERROR")


class DamagedFile(Refusal):
    def __init__(self, path: Path, command: bytes | None = None) -> None:
        """`command` is the garbled name of a command in the file, if that is what Redis stopped at."""
        self.path, self.command = path, command
        if path.name == _MANIFEST:
            effect = "makes a new one from the files that are there"
        elif _is_base(path):
            effect = "can only start again empty"
        else:
            effect = "keeps what was stored before the damage"
        super().__init__(
            f"Redis cannot start, because {path} is {'damaged' if path.exists() else 'missing'}. "
            f"`bray repair` {effect}. To go back to a backup instead: `bray restore FILE --force`. "
            "Both keep a copy of the damaged files."
        )


def check_manifest(folder: Path) -> None:
    """Raise DamagedFile if the manifest is missing or incomplete.

    Redis would start without the unlisted data, and might overwrite it.
    """
    manifest = folder / _FILES / _MANIFEST
    if manifest.exists() and _WHOLE_MANIFEST.fullmatch(manifest.read_bytes()):
        return
    # A first start that was killed leaves only files with the number 1, and nothing written to them.
    if any(_number(path) > 1 or (not _is_base(path) and path.stat().st_size) for path in _data_files(folder)):
        raise DamagedFile(manifest)


def damage_in_log(folder: Path, log: bytes) -> DamagedFile | None:
    """Return the damage that a stopped Redis reported, if any. `log` is its output since it was started."""
    files = folder / _FILES
    if _BAD_BASE.search(log) and (bases := list(filter(_is_base, _data_files(folder)))):
        return DamagedFile(bases[-1])
    if _BAD_MANIFEST.search(log):
        return DamagedFile(files / _MANIFEST)
    if not (found := _UNREADABLE.search(log)):
        return None
    path = files / Path(os.fsdecode(found["file"] or found["short"] or found["missing"])).name
    if not _NAME.fullmatch(path.name) or (found["missing"] and _has_unlisted_files(folder)):
        return DamagedFile(files / _MANIFEST)  # it is the name in the manifest that is garbled
    return DamagedFile(path, found["command"])


def copy_aside(folder: Path) -> Path:
    """Copy Redis's files to a new folder beside them and sync it to disk, before a repair. Return that folder."""
    copy = Path(tempfile.mkdtemp(prefix=time.strftime(f"{_COPY_PREFIX}%Y-%m-%d-"), dir=folder))
    try:
        for path in (folder / _FILES).iterdir():
            with Path(shutil.copy(path, copy)).open("rb") as file:
                os.fsync(file.fileno())
    except BaseException:
        shutil.rmtree(copy)
        raise
    return copy


def damaged_copies(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"{_COPY_PREFIX}*"))


def repair(folder: Path, damage: DamagedFile, server: str) -> str:
    """Drop the damaged part and everything written after it, and return what was lost. Redis must not be running."""
    path, files = damage.path, _data_files(folder)
    bases = list(filter(_is_base, files))
    if _is_base(path) or not bases:
        shutil.rmtree(folder / _FILES)
        return "Redis's base file could not be read, so the store has started again empty."
    increments = [file for file in files if not _is_base(file)]
    if path.name == _MANIFEST:
        _write_manifest(bases[-1], increments)
        return "I have made a new manifest for Redis's files."
    for later in increments:
        if _number(later) > _number(path):
            later.unlink()
    size = path.stat().st_size if path.exists() else 0
    path.touch()
    _cut_at_damage(path, damage.command, server)
    _write_manifest(bases[-1], [file for file in _data_files(folder) if not _is_base(file)])
    lost = f"the last {size - path.stat().st_size:,} bytes of {path.name}" if size else f"the missing {path.name}"
    return f"Redis goes on without {lost}. What was learned, set or erased from there on is undone."


def _cut_at_damage(path: Path, command: bytes | None, server: str) -> None:
    if command is not None:  # redis-check-aof does not look at the names of commands
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            found = re.search(rb"\*\d+\r\n\$\d+\r\n" + re.escape(command) + rb"(?:\r\n|\0)", data)
            end = found.start() if found else len(data)
        os.truncate(path, end)
    # Redis's checker is the server under another name, so this runs the version that reads the file.
    check = ["redis-check-aof", "--fix", path.name]
    subprocess.run(check, executable=server, cwd=path.parent, input=b"y\n", capture_output=True, check=False)


def _write_manifest(base: Path, increments: list[Path]) -> None:
    if not increments:  # an empty one, so that `check_manifest` can tell that no row is lost
        increments = [base.with_name("appendonly.aof.1.incr.aof")]
        increments[0].touch()
    rows = (f"file {one.name} seq {_number(one)} type {'b' if _is_base(one) else 'i'}\n" for one in (base, *increments))
    base.with_name(_MANIFEST).write_text("".join(rows))


def _has_unlisted_files(folder: Path) -> bool:
    listed = (folder / _FILES / _MANIFEST).read_bytes().split()
    return any(path.name.encode() not in listed for path in _data_files(folder))


def _data_files(folder: Path) -> list[Path]:
    """The base and incremental files, the oldest first."""
    return sorted((path for path in (folder / _FILES).glob("*") if _NAME.fullmatch(path.name)), key=_number)


def _number(path: Path) -> int:
    return int(path.name.split(".")[2])


def _is_base(path: Path) -> bool:
    return ".base." in path.name
