"""Stores lines and builds their models aside, for a catalog to take. Asked the same again, it does no more work."""

import hashlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Self, TypeVar, cast

import msgspec
from msgspec.structs import replace

from core.corpora.catalog import Corpus, Source, Speaker
from core.corpora.channels import Segment
from core.corpora.events import Revision
from core.corpora.speakers import voices_of
from core.lines import Line
from core.markov.authors import with_authors
from core.markov.casting import build_voices
from core.markov.model import Markov
from core.store.room import make_room
from core.store.store import Store

T = TypeVar("T")
Part = TypeVar("Part", Source, Segment)


class Builder:
    def __init__(self, store: Store, *, shrinks: bool = False) -> None:
        """A job that `shrinks` what is stored may use the room that is kept for that."""
        self.store, self.shrinks = store, shrinks
        self._staged: list[str] = []
        self._at_hand: dict[str, list[Line]] = {}  # by blob: lines that need not be read back
        self._made: dict[Hashable, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.discard(self._staged)

    def stage(self, data: bytes, *, compress: bool = False) -> str:
        if self.shrinks:
            make_room(self.store.redis, self.store.codec, len(data))
        self._staged.append(self.store.stage(data, compress=compress, shrinks=self.shrinks))
        return self._staged[-1]

    def lines(self, blob: str) -> list[Line]:
        return self._at_hand.pop(blob, None) or msgspec.json.decode(self.store.read(blob), type=list[Line])

    def source(self, like: Source, lines: list[Line], *, at_hand: bool = False) -> Source:
        encoded = msgspec.json.encode(lines)
        blob = self.stage(encoded, compress=True)
        if at_hand:
            self._at_hand[blob] = lines
        digest = hashlib.sha256(encoded).hexdigest()
        return replace(like, blob=blob, lines_digest=digest, lines=len(lines), size=len(encoded))

    def segment(self, lines: list[Line]) -> Segment:
        model, _, words = build_voices([line.text for line in lines], [None] * len(lines), {})
        marked, encoded = with_authors(model, [line.author for line in lines]), msgspec.json.encode(lines)
        blobs, times = (
            (self.stage(encoded, compress=True), self.stage(marked.to_bytes())),
            [line.time or 0 for line in lines],
        )
        return Segment(*blobs, len(lines), words, len(encoded), min(times), max(times))

    def sifted(self, part: Part, revisions: Sequence[Revision]) -> tuple[Part | None, Counter[str]]:
        """What is left of it, and by each revision's id, how many lines that changed."""

        def sift() -> tuple[Part | None, Counter[str]]:
            lines, changed = sift_all(self.lines(part.blob), revisions)
            if not (changed and lines):
                return part if lines else None, changed
            left: Any = self.segment(lines) if isinstance(part, Segment) else self.source(part, lines)
            return left, changed

        return self._once((part, msgspec.json.encode(revisions)), sift) if revisions else (part, Counter())

    def modelled(self, corpus: Corpus) -> Corpus:
        """With a new model of its sources."""

        def build() -> dict[str, Any]:
            if all(source.synonyms for source in corpus.sources):
                return {"model": "", "lines": 0, "words": 0, "speakers": ()}
            model, speakers, words = self.model(corpus, corpus.sources)
            lines = sum(source.lines for source in corpus.sources if not source.synonyms)
            return {"model": self.stage(model.to_bytes()), "lines": lines, "words": words, "speakers": speakers}

        return replace(corpus, **self._once((corpus.sources, *corpus.aliases.items()), build))

    def remodelled(self, corpus: Corpus, wanted: Callable[[str], bool]) -> Corpus:
        """With new models in place of those whose blobs are `wanted`."""

        def anew(segment: Segment) -> Segment:
            return self._once(segment, lambda: self.segment(self.lines(segment.blob)))

        channels = tuple(
            replace(channel, segments=tuple(anew(one) if wanted(one.model) else one for one in channel.segments))
            for channel in corpus.channels
        )
        return replace(self.modelled(corpus) if wanted(corpus.model) else corpus, channels=channels)

    def model(self, corpus: Corpus, parts: Iterable[Source | Segment]) -> tuple[Markov, tuple[Speaker, ...], int]:
        """See `build_voices`."""
        texts: list[str] = []
        names: list[str | None] = []
        authors: list[str | None] = []
        for part in parts:
            if isinstance(part, Segment) or not part.synonyms:
                lines = self.lines(part.blob)
                texts += [line.text for line in lines]
                names += voices_of(lines, part) if isinstance(part, Source) else [None] * len(lines)
                authors += [line.author for line in lines] if corpus.chat else []
                del lines
        model, speakers, words = build_voices(texts, names, corpus.aliases)
        return with_authors(model, authors) if corpus.chat else model, speakers, words

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = make()
        return cast(T, self._made[key])


def sift_all(lines: list[Line], revisions: Iterable[Revision]) -> tuple[list[Line], Counter[str]]:
    changed: Counter[str] = Counter()
    for revision in revisions:
        if (kept := revision.sift(lines)) != lines:
            changed[revision.id] = max(1, len(lines) - len(kept))
        lines = kept
    return lines, changed
