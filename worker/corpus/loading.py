"""Loads a voice's model through the cache, choosing among several where its corpus learns from channels."""

from bisect import bisect_right
from itertools import accumulate

from core.corpora.catalog import SHARED
from core.corpora.voices import Voice, VoiceResolver
from core.errors import Refusal
from core.index.authors import has_authors, imitation, lines_by
from core.index.suffix_index import SuffixIndex
from core.store.blobs import Missing
from core.store.codec import Damaged
from core.text.tokens import word_tokens
from worker.runtime.context import Runtime
from worker.runtime.errors import RebuildNeeded

_FEWEST_WORDS = 2_000  # a smaller model is used only for words that the others lack
_MOST_WORDS_SOUGHT = 4  # in a longer text, any model knows enough of the words


class Loader:
    def __init__(self, runtime: Runtime, space: str) -> None:
        self.runtime, self.space = runtime, space

    def choose(
        self, voice: Voice, resolver: VoiceResolver, words: str, chance: float | None
    ) -> tuple[SuffixIndex, int | None, str]:
        """Return a model, the voice's speaker number in it, and its blob id.

        The model is the largest or, given a random `chance` from 0 to 1, one picked in proportion to its size.
        If that model lacks some of `words`, the one that knows most of them is used.
        """
        if voice.member:
            return self._imitation(voice, voice.member.id, resolver, chance or 0)
        if voice.speaker is not None:
            return self.model(voice, voice.corpus.model), voice.speaker, voice.corpus.model
        if not (models := voice.corpus.models):
            raise Refusal(f"{voice.name} has no lines yet. It needs a file with !train, or messages in its channel.")
        blob = models[0][0]
        if len(models) > 1:
            blob = _weighted([models[0], *(one for one in models[1:] if one[1] >= _FEWEST_WORDS)], chance or 0)
            blob = self._best_for_words(voice, blob, word_tokens(words))
        return self.model(voice, blob), None, blob

    def model(self, voice: Voice, blob: str) -> SuffixIndex:
        return self.runtime.cache.get((blob,), lambda: SuffixIndex.from_bytes(self.read(voice, blob)))

    def read(self, voice: Voice, blob: str) -> bytes:
        """Read a blob that is derived from the voice's lines. Raise `RebuildNeeded` if it is damaged or missing."""
        space = SHARED if voice.shared else self.space
        try:
            return self.runtime.store.read(blob)
        except Damaged, Missing:
            if blob in self.runtime.store.catalog(space).blobs:
                raise RebuildNeeded(space, blob) from None
            raise

    def _best_for_words(self, voice: Voice, blob: str, tokens: list[str]) -> str:
        """Return `blob` if its model knows all the words, or else the first model that knows most.

        Each channel's newest segment is tried first, since new words are likeliest there.
        """
        if not tokens or len(tokens) > _MOST_WORDS_SOUGHT:
            return blob
        newest = [channel.segments[-1].model for channel in voice.corpus.channels if channel.segments]
        known: dict[str, int] = {}
        for other in dict.fromkeys([blob, *newest, *(one for one, _ in voice.corpus.models)]):
            self.runtime.cache.release()
            model = self.model(voice, other)
            known[other] = sum(model.frequency(token) > 0 for token in tokens)
            if known[other] == len(tokens):
                break
        return max(known, key=known.__getitem__)

    def _imitation(
        self, voice: Voice, member: str, resolver: VoiceResolver, chance: float
    ) -> tuple[SuffixIndex, int, str]:
        counts = []
        for blob in (blob for corpus in resolver.chats for blob, _ in corpus.models):
            self.runtime.cache.release()
            if has_authors(model := self.model(voice, blob)):
                counts.append((blob, int(lines_by(model, member).sum())))
        if not (most := max((count for _, count in counts), default=0)):
            raise Refusal(f"I have no messages by {voice.path} that may be heard here.")
        blob = _weighted([(blob, count) for blob, count in counts if 10 * count >= most], chance)
        return self.runtime.cache.get((blob, member), lambda: imitation(self.model(voice, blob), member)), 0, blob


def _weighted(blobs: list[tuple[str, int]], chance: float) -> str:
    totals = list(accumulate(weight for _, weight in blobs))
    return blobs[min(len(blobs) - 1, bisect_right(totals, chance * totals[-1]))][0]
