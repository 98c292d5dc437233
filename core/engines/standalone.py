"""A voice that needs no store, for warming up, benchmarks and tests."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from core.engines.api import Sized
from core.index.suffix_index import SuffixIndex


@dataclass(frozen=True)
class StandaloneVoice:
    """A `VoiceData` that holds everything itself."""

    index: SuffixIndex
    speaker: int | None = None
    speakers: Sequence[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    chat: bool = False
    trained: bytes | None = None
    title: str = ""
    cache: dict[Hashable, Any] = field(default_factory=dict)

    def weights(self) -> bytes | None:
        return self.trained

    def cached[T: Sized](self, key: Hashable, build: Callable[[], T]) -> T:
        if key not in self.cache:
            self.cache[key] = build()
        return cast(T, self.cache[key])
