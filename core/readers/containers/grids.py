"""Spreadsheets and Parquet files, which are unpacked into a CSV file for each sheet or into JSON Lines.

Their libraries expand a whole sheet or page in memory, and end the process if that fails. So the conversion runs in a
child process with limits of its own: see `grid_converter`.
"""

import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from core.limits import MB
from core.readers.allowance import Allowance, OverLimit
from core.readers.containers.entry import UploadEntry
from core.readers.unreadable import DAMAGED, Unreadable

PARQUET_MAGIC = b"PAR1"

_CONVERTER = Path(__file__).with_name("grid_converter.py")
_NOTE_ROWS = 3
_MEMORY = 2000 * MB
_SECONDS, _SECONDS_PER_MB = 10, 10  # of processor time, for the file and for each MB of it


def is_spreadsheet(members: Mapping[str, UploadEntry]) -> bool:
    kind = members["mimetype"].head() if "mimetype" in members else b""
    return b"spreadsheet" in kind or any(name.startswith("xl/") for name in members)


def tables(file: UploadEntry, allowance: Allowance) -> list[UploadEntry]:
    room = allowance.limits.max_unpacked_mb * MB - allowance.unpacked
    limits = (room, _MEMORY, _SECONDS + _SECONDS_PER_MB * file.size // MB)
    command = [sys.executable, "-P", str(_CONVERTER), *map(str, limits)]
    child = subprocess.run(command, input=file.read(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=False)
    allowance.spend(size=len(child.stdout))
    if child.returncode in (-signal.SIGABRT, -signal.SIGXCPU, -signal.SIGKILL):
        raise OverLimit(f"{allowance.name} has too large a table to open; save the part that you need as CSV.")
    if child.returncode:
        raise Unreadable(
            DAMAGED
            if file.first(4) == PARQUET_MAGIC
            else "is a spreadsheet that will not open; save it as CSV and send that."
        )
    sheets = [sheet.partition(b"\n") for sheet in child.stdout.split(b"\0")[1:]]
    # A sheet of a few rows beside a larger one is a title or a note.
    fewest = _NOTE_ROWS if any(rows.count(b"\n") > _NOTE_ROWS for _, _, rows in sheets) else 0
    sheets = [sheet for sheet in sheets if sheet[2].count(b"\n") > fewest] or [(b"", b"", b"")]
    allowance.spend(files=len(sheets))
    return [UploadEntry.of(file.path / (name.decode() if len(sheets) > 1 else ""), rows) for name, _, rows in sheets]
