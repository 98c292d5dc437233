"""`bray backup`."""

import contextlib
import fcntl
import os
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from bot.cli.operating import megabytes, opened, shown, starter_digests
from bot.processes.supervisor import Supervisor
from core.errors import Refusal
from core.settings import load_settings
from core.store.backups.backing_up import back_up
from core.store.backups.backup_file import MAGIC, Reader, Writer
from core.store.snapshot import spaces
from core.store.store import Store
from core.store.usage import is_in_use, spaces_in_use
from core.text.numbers import counted

_UNFINISHED = ".bray-unfinished-backup-"


def backup(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor) -> None:
    parser.add_argument("file", metavar="FILE", help="where to write it, or - for standard output")
    name, settings = parser.parse_args(arguments).file, load_settings()
    if name == "-" and sys.stdout.isatty():
        raise Refusal("A backup is not for a terminal. Name a file, or redirect it: bray backup - > FILE")
    target = None if name == "-" else Path(os.path.realpath(name))
    with opened(settings) as store:
        try:
            if target and target.exists():
                _check_replaceable(target, store)
            with (
                _replacing(target) if target else contextlib.nullcontext(sys.stdout.buffer) as file,
                tempfile.TemporaryFile(dir=target.parent if target else None) as scratch,
            ):
                writer = Writer(file, store.codec)
                damaged = {space: back_up(store, space, writer, scratch) for space in spaces(store)}
                writer.finish()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise Refusal(
                f"I cannot write the backup ({error.strerror}). Choose another place, or make room."
            ) from None
    for space, count in damaged.items():
        if count:
            print(f"Left out of {shown(space)}, as damaged in Redis: {counted(count, 'value')}.", file=sys.stderr)
    secrecy = "It opens only with this BRAY_ENCRYPTION_KEY." if settings.key else "It is not encrypted."
    print(
        f"Backed up {counted(len(damaged), 'space')} in {megabytes(writer.size)}. {secrecy}",
        file=sys.stdout if target else sys.stderr,
    )


def _check_replaceable(target: Path, store: Store) -> None:
    other = "so I have left it alone. Name another file."
    if not target.is_file():
        raise Refusal(f"{target} is not a plain file, {other}")
    with target.open("rb") as file:
        if file.read(len(MAGIC)) not in (MAGIC, b""):
            raise Refusal(f"{target} is not a Bray backup, {other}")
        starters = starter_digests()
        if not file.tell() or any(spaces_in_use(store, starters)):
            return
        # Do not overwrite a useful backup with an empty one, as when a scheduled backup runs after a disk was lost, or
        # somebody types `backup` for `restore`.
        with contextlib.suppress(Refusal):
            saved = (space_data for space_data, _ in Reader(file, store.codec).verified())
            if not any(is_in_use(one.space, one.catalog, one.config, starters) for one in saved):
                return
        raise Refusal(f"This Bray has learned nothing yet, and {target} is a backup of one that may have, {other}")


@contextlib.contextmanager
def _replacing(target: Path) -> Iterator[IO[bytes]]:
    """Yield a temporary file that only its owner can read. Once complete and synced to disk, it replaces `target`."""
    for left in filter(Path.is_file, target.parent.glob(f"{_UNFINISHED}*")):  # left by a killed backup
        with contextlib.suppress(OSError), left.open("rb") as abandoned:
            fcntl.flock(abandoned, fcntl.LOCK_SH | fcntl.LOCK_NB)
            left.unlink()
    with tempfile.NamedTemporaryFile(dir=target.parent, prefix=_UNFINISHED, delete=False) as file:
        try:
            with contextlib.suppress(OSError):  # without locks, the loop above removes nothing
                fcntl.flock(file, fcntl.LOCK_EX)
            yield file
            os.fsync(file.fileno())
            Path(file.name).replace(target)
        finally:
            Path(file.name).unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # not every file system can do this for a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
