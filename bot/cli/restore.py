"""`bray restore`."""

import asyncio
import contextlib
import shutil
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import IO

from bot.cli import stack
from bot.cli.operating import moment, redis_errors, shown, starter_digests
from bot.cli.restore_report import remark
from bot.dispatch.workers import WorkerBug
from bot.processes.local_redis import repair_redis
from bot.processes.redis_files import DamagedFile
from bot.processes.supervisor import Supervisor
from bot.services import Services
from core.errors import Refusal, apology
from core.jobs import BUILD, Origin
from core.jobs.restore import Restore, Restored
from core.settings import Settings, load_settings
from core.store.backups.backup_file import MAGIC, Reader, check_magic
from core.store.backups.restoration import Restoration
from core.store.codec import Codec, Locked
from core.store.snapshot import Snapshot
from core.store.store import Store
from core.store.usage import all_usage, spaces_in_use
from core.text.numbers import counted

_NAMED = 5  # the most spaces that one message lists by name
_UNKNOWN_ERASURES = (
    "I have applied every later erasure that this installation knows of. A new host cannot know of any: there, what "
    "was erased or forgotten after the backup is back, and later opt-outs are lost. Tell your members if so."
)


def restore(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor) -> None:
    parser.add_argument("file", metavar="FILE", help="a backup, or - for standard input")
    parser.add_argument("--force", action="store_true", help="replace the corpora and settings that are here")
    parser.add_argument("--space", help="restore only this one")
    given, settings = parser.parse_args(arguments), load_settings()

    async def run() -> None:
        async with stack.services(settings, supervisor) as services:
            with redis_errors():
                async for row in Restorer(services, reader, extents).run(force=given.force, whole=not given.space):
                    print(row, flush=True)

    try:
        with _seekable(given.file) as file:
            reader = _reader(file, settings)
            extents = {one.space: extent for one, extent in reader.verified() if given.space in (None, one.space)}
            if given.space and not extents:
                raise Refusal(f"That backup has no space called {given.space}. `bray spaces` shows how they are named.")
            try:
                asyncio.run(run())
            except DamagedFile:
                if not given.force:
                    raise
                # Keep what is still readable, since its erasures and restrictions also apply to the backup.
                print(repair_redis(settings.data_dir), flush=True)
                asyncio.run(run())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Refusal(f"I cannot read {given.file} ({error.strerror}). Check its name, and who may read it.") from None


class Restorer:
    """Restores spaces from a verified backup. `extents` maps each space to its byte range in the file."""

    def __init__(self, services: Services, reader: Reader, extents: dict[str, range]) -> None:
        self._services, self._reader, self._extents = services, reader, extents
        self._store = Store(services.store.url, services.settings.key)
        self._restoration = Restoration(self._store, reader.heading.id)

    async def run(self, *, force: bool, whole: bool) -> AsyncIterator[str]:
        """Restore the spaces, and yield the report row by row."""
        done = set() if force else self._restoration.done()
        here = (space for space in spaces_in_use(self._store, starter_digests()) if whole or space in self._extents)
        if not force and (in_the_way := [space for space in here if space not in done]):
            raise Refusal(
                f"There are corpora or settings here already, in {_listed(in_the_way)}, and I have changed nothing. "
                "To replace those of each space that the backup has, add --force."
            )
        wanted = {space: extent for space, extent in self._extents.items() if space not in done}
        self._restoration.discard_staged()
        self._restoration.check_memory({space: len(extent) for space, extent in wanted.items()})
        self._services.workers.ensure_worker(BUILD)
        count = len(self._extents)
        try:
            for space, extent in wanted.items():
                result = await self._restore(space, extent)
                count -= result.wiped
                saved, restored = self._reader.part(extent.start).space_data, Snapshot(self._store, space).space_data()
                if text := remark(result, saved, restored):
                    yield f"{shown(space)}: {text}"
        finally:
            self._restoration.discard_staged()
        self._restoration.finish()
        await self._services.store.durable()
        yield f"Restored {counted(count, 'space')} from the backup of {moment(self._reader.heading.made)}."
        if whole and (others := [one.space for one in all_usage(self._store) if one.space not in self._extents]):
            yield f"Not in the backup, and left alone: {_listed(others)}."
        yield _UNKNOWN_ERASURES

    async def _restore(self, space: str, extent: range) -> Restored:
        staged: list[str] = []
        try:
            for _ in self._restoration.stage(self._reader, extent.start, staged):
                await asyncio.sleep(0)  # lets Ctrl-C take effect
            async with self._services.pending_change(space, "restore a backup", counts=False) as pending:
                job = Restore(Origin(space, ()), "", self._reader.heading.id, staged[-1])
                return await self._services.workers.ask(job, pending)
        except (Refusal, WorkerBug) as error:
            why = apology(str(error)) if isinstance(error, WorkerBug) else error
            raise Refusal(f"I stopped at {space}. {why} The same command goes on from there.") from None
        finally:
            self._store.discard(staged)


def _reader(file: IO[bytes], settings: Settings) -> Reader:
    try:
        return Reader(file, Codec(settings.key, settings.old_key))
    except Locked:
        raise Refusal(
            "That backup is encrypted, and I have changed nothing. Set BRAY_ENCRYPTION_KEY to the key that it was made "
            "with. If Bray has another key by now, put the backup's in BRAY_OLD_ENCRYPTION_KEY."
        ) from None


def _listed(spaces: list[str]) -> str:
    more = f" and {len(spaces) - _NAMED:,} more" if len(spaces) > _NAMED else ""
    return ", ".join(map(shown, spaces[:_NAMED])) + more


@contextlib.contextmanager
def _seekable(name: str) -> Iterator[IO[bytes]]:
    """Open the backup. A pipe is copied to a temporary file, since the whole backup is verified before it is used."""
    if name == "-" and sys.stdin.isatty():
        raise Refusal("Name a backup, or redirect one: bray restore - < FILE")
    with contextlib.nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
        if file.seekable():
            yield file
            return
        check_magic(file.read(len(MAGIC)))
        with tempfile.TemporaryFile() as copy:
            copy.write(MAGIC)
            shutil.copyfileobj(file, copy)
            yield copy
