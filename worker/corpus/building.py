"""Stages lines and models as blobs for a catalog to adopt. Results are memoized, so a retried transaction is cheap."""

import hashlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Self, cast

import msgspec
from msgspec.structs import replace

from core.corpora.catalog import Corpus, Source, Speaker
from core.corpora.channels import Segment
from core.corpora.events import Removal
from core.corpora.overlap import without_overlap
from core.corpora.speakers import voices_of
from core.index.authors import with_authors
from core.index.numbering import BOUNDARY
from core.index.redaction import message_numbers
from core.index.speakers import build_voices
from core.index.suffix_index import SuffixIndex
from core.lines import Line
from core.store.memory import free_memory
from core.store.store import Store


class Builder:
    def __init__(self, store: Store, *, shrinks: bool = False) -> None:
        """`shrinks` marks a job that reduces what is stored, and so may use the Redis memory reserved for that."""
        self.store, self.shrinks = store, shrinks
        self._staged: list[str] = []
        self._in_memory: dict[str, list[Line]] = {}  # by blob: lines that need not be read back
        self._results: dict[Hashable, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.discard(self._staged)

    def stage(self, data: bytes, *, compress: bool = False) -> str:
        if self.shrinks:
            free_memory(self.store.redis, self.store.codec, len(data))
        self._staged.append(self.store.stage(data, compress=compress, shrinks=self.shrinks))
        return self._staged[-1]

    def lines(self, blob: str) -> list[Line]:
        return self._in_memory.pop(blob, None) or msgspec.json.decode(self.store.read(blob), type=list[Line])

    def source(self, template: Source, lines: list[Line], *, keep_in_memory: bool = False) -> Source:
        encoded = msgspec.json.encode(lines)
        blob = self.stage(encoded, compress=True)
        if keep_in_memory:
            self._in_memory[blob] = lines
        digest = hashlib.sha256(encoded).hexdigest()
        return replace(template, blob=blob, lines_digest=digest, lines=len(lines), size=len(encoded))

    def segment(self, lines: list[Line]) -> Segment:
        model, _, words = _build(lines, [None] * len(lines), {})
        encoded = msgspec.json.encode(lines)
        blobs = self.stage(encoded, compress=True), self.stage(model.to_bytes())
        times = [line.time or 0 for line in lines]
        return Segment(*blobs, len(lines), words, len(encoded), min(times), max(times))

    def filtered[Part: (Source, Segment)](
        self, part: Part, removals: Sequence[Removal]
    ) -> tuple[Part | None, Counter[str]]:
        """Apply removals to a source or segment. Return what is left, if anything, and lines changed by removal id."""

        def apply() -> tuple[Part | None, Counter[str]]:
            lines, changed = filter_all(self.lines(part.blob), removals)
            if not (changed and lines):
                return part if lines else None, changed
            left: Any = self.segment(lines) if isinstance(part, Segment) else self.source(part, lines)
            return left, changed

        return self._memoized((part, msgspec.json.encode(removals)), apply) if removals else (part, Counter())

    def with_new_model(self, corpus: Corpus) -> Corpus:
        """Return the corpus with a new model, built from its sources."""

        def build() -> dict[str, Any]:
            if all(source.synonyms for source in corpus.sources):
                return {"model": "", "lines": 0, "words": 0, "speakers": ()}
            model, speakers, words = self.model(corpus, corpus.sources)
            lines = int(model.word_counts()[BOUNDARY])
            return {"model": self.stage(model.to_bytes()), "lines": lines, "words": words, "speakers": speakers}

        return replace(corpus, **self._memoized((corpus.sources, *corpus.aliases.items()), build))

    def with_rebuilt_models(self, corpus: Corpus, wanted: Callable[[str], bool]) -> Corpus:
        """Return the corpus with each model rebuilt whose blob id `wanted` accepts."""

        def rebuild(segment: Segment) -> Segment:
            return self._memoized(segment, lambda: self.segment(self.lines(segment.blob)))

        channels = tuple(
            replace(channel, segments=tuple(rebuild(one) if wanted(one.model) else one for one in channel.segments))
            for channel in corpus.channels
        )
        return replace(self.with_new_model(corpus) if wanted(corpus.model) else corpus, channels=channels)

    def model(self, corpus: Corpus, parts: Iterable[Source | Segment]) -> tuple[SuffixIndex, tuple[Speaker, ...], int]:
        """Build one index from these parts. Return it, its speakers and its word count, as `build_voices` does."""
        parts = [part for part in parts if isinstance(part, Segment) or not part.synonyms]
        # Of a message that is in two exports, keep the copy that names its writer, or else the newer.
        exports = [part for part in reversed(parts) if isinstance(part, Source) and part.chat]
        exports.sort(key=lambda source: not source.people)
        blobs = [source.blob for source in exports]
        distinct = dict(zip(blobs, without_overlap([self.lines(blob) for blob in blobs]), strict=True))
        lines: list[Line] = []
        names: list[str | None] = []
        for part in parts:
            own = distinct[part.blob] if part.blob in distinct else self.lines(part.blob)
            lines += own
            names += voices_of(own, part) if isinstance(part, Source) else [None] * len(own)
        return _build(lines, names, corpus.aliases)

    def _memoized[T](self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._results:
            self._results[key] = make()
        return cast(T, self._results[key])


def _build(
    lines: list[Line], names: list[str | None], aliases: Mapping[str, str]
) -> tuple[SuffixIndex, tuple[Speaker, ...], int]:
    """Build an index. Every stored one is built here, so that all are redacted: see `core.index.redaction`."""
    texts, authors = [line.text for line in lines], [line.author for line in lines]
    messages = message_numbers(lines) if any(authors) else None
    model, speakers, words = build_voices(texts, names, aliases, messages)
    return model if messages is None else with_authors(model, authors), speakers, words


def filter_all(lines: list[Line], removals: Iterable[Removal]) -> tuple[list[Line], Counter[str]]:
    changed: Counter[str] = Counter()
    for removal in removals:
        if (kept := removal.filter(lines)) != lines:
            changed[removal.id] = max(1, len(lines) - len(kept))
        lines = kept
    return lines, changed
