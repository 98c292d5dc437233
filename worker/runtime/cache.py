"""Keeps what was used last, up to a size in bytes."""

import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable
from typing import cast

from core.engines.api import Sized

Key = tuple[Hashable, ...]  # the blobs or the space that an entry comes from, and anything else that tells it apart


class Cache:
    def __init__(self, capacity: int) -> None:
        self.capacity, self.size = capacity, 0
        self.hits = self.misses = 0
        self._entries: OrderedDict[Key, tuple[Sized, int]] = OrderedDict()
        self._in_use: set[Key] = set()
        self._meanwhile: deque[Callable[[Key], bool]] = deque(maxlen=64)  # evictions since the job began
        self._lock = threading.Lock()  # another thread evicts

    def release(self) -> None:
        """What has been used so far may now make way."""
        self._in_use.clear()
        with self._lock:
            self._meanwhile.clear()

    def get[T: Sized](self, key: Key, load: Callable[[], T]) -> T:
        """What is in use stays, however large, or each part of a job would evict the last."""
        self._in_use.add(key)
        with self._lock:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
                self.hits += 1
                return cast(T, entry[0])
        value = self.build(load)
        with self._lock:
            self.misses += 1
            if any(doomed(key) for doomed in self._meanwhile):
                return value
            self._entries[key] = (value, value.nbytes)
            self.size += value.nbytes
            while self.size > self.capacity and next(iter(self._entries)) not in self._in_use:
                self.size -= self._entries.popitem(last=False)[1][1]
        return value

    def build[T](self, load: Callable[[], T]) -> T:
        """Do work that is done once and kept. A subclass takes it out of the job's time limit."""
        return load()

    def evict(self, doomed: Callable[[Key], bool]) -> None:
        with self._lock:
            self._meanwhile.append(doomed)
            for key in [key for key in self._entries if doomed(key)]:
                self.size -= self._entries.pop(key)[1]
