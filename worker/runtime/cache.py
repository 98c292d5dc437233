"""A least-recently-used cache, limited to a size in bytes."""

import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable
from typing import cast

from core.engines.api import Sized

Key = tuple[Hashable, ...]  # the blob ids or space that an entry comes from, plus whatever makes it unique


class Cache:
    def __init__(self, capacity: int) -> None:
        self.capacity, self.size = capacity, 0
        self.hits = self.misses = 0
        self._entries: OrderedDict[Key, tuple[Sized, int]] = OrderedDict()
        self._in_use: set[Key] = set()
        self._recent_evictions: deque[Callable[[Key], bool]] = deque(maxlen=64)  # evictions since the job began
        self._lock = threading.Lock()  # another thread evicts

    def release(self) -> None:
        """Unpin the entries used so far, so that they can be evicted when the cache is full."""
        self._in_use.clear()
        with self._lock:
            self._recent_evictions.clear()

    def get[T: Sized](self, key: Key, load: Callable[[], T]) -> T:
        """Return the entry for `key`, loading it on a miss.

        The entry is pinned until `release`, however large, or the entries that one job needs would evict each other.
        """
        self._in_use.add(key)
        with self._lock:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
                self.hits += 1
                return cast(T, entry[0])
        value = self.build(load)
        with self._lock:
            self.misses += 1
            if any(matches(key) for matches in self._recent_evictions):
                return value
            self._entries[key] = (value, value.nbytes)
            self.size += value.nbytes
            while self.size > self.capacity and next(iter(self._entries)) not in self._in_use:
                self.size -= self._entries.popitem(last=False)[1][1]
        return value

    def build[T](self, load: Callable[[], T]) -> T:
        """Run a one-off load whose result is kept. A subclass exempts the load from the job's limits."""
        return load()

    def evict(self, matches: Callable[[Key], bool]) -> None:
        with self._lock:
            self._recent_evictions.append(matches)
            for key in [key for key in self._entries if matches(key)]:
                self.size -= self._entries.pop(key)[1]
