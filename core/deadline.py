"""A job's deadline, kept in memory that the worker shares with its supervisor process.

A worker stuck inside one C call can neither stop nor reply, so the supervisor kills it and replies for it.
"""

import mmap
import struct
import time
from typing import NamedTuple

DESCRIPTOR_VARIABLE = "JOB_DEADLINE_FD"  # in a worker's environment
TOO_SLOW = "That took too long, so I stopped it. Try a shorter text or a simpler file."

_RECORD = struct.Struct("d64p64p")
SIZE = _RECORD.size


class Overdue(NamedTuple):
    id: str
    inbox: str


class Deadline:
    def __init__(self, descriptor: int = -1) -> None:
        """Map the `SIZE`-byte file open at `descriptor`. Without a descriptor, the memory is not shared."""
        self._memory = mmap.mmap(descriptor, SIZE)

    def set(self, seconds: float, id: str, inbox: str) -> None:
        _RECORD.pack_into(self._memory, 0, time.monotonic() + seconds, id.encode(), inbox.encode())

    def clear(self) -> None:
        _RECORD.pack_into(self._memory, 0, 0, b"", b"")

    def overdue(self) -> Overdue | None:
        record = self._memory[:]
        end, id, inbox = _RECORD.unpack(record)
        # Read twice: if the record differs, the first read overlapped a write.
        is_overdue = 0 < end < time.monotonic() and record == self._memory[:]
        return Overdue(id.decode(), inbox.decode()) if is_overdue else None
