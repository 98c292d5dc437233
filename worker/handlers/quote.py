"""The job behind `!quote`."""

from collections.abc import Iterator
from itertools import islice
from random import Random

import numpy as np

from core.errors import Refusal
from core.jobs.quote import Quotation, Quotations, Quote
from core.text.names import name_key, quoted
from core.tools.real_lines import RealLines, shuffled
from worker.corpus.loaded_voice import LoadedVoice, with_loaded_voice
from worker.corpus.quoting import may_show, real_lines, source_of, voice_of

_QUOTABLE = (5, 50)  # words; shorter and longer lines are given only when there are no others
_MOST_TRIES = 2000


@with_loaded_voice
def quote(job: Quote, loaded: LoadedVoice) -> Quotations:
    lines, words, found = real_lines(loaded), " ".join(loaded.words.split()), []
    seen = set(map(name_key, job.withheld))
    for line in islice(_candidates(lines, loaded.speaker, words, Random(job.seed)), _MOST_TRIES):
        if (key := name_key(text := lines.text(line))) not in seen and may_show(text, job.origin.censor):
            voice = voice_of(loaded, line)
            found.append(Quotation(text, voice.name, voice.path, *source_of(loaded, line)))
        seen.add(key)
        if len(found) == job.count:
            break
    if found:
        return Quotations(found)
    if not words:
        raise Refusal(f"{loaded.voice.name} has no line that I may quote here. Try another voice: !voices lists them.")
    meant = not job.voice and words == job.text and loaded.resolver.spelled_like(words.split()[0])
    hint = f"Did you mean {meant}?" if meant else "Try fewer words, or another voice."
    raise Refusal(f"I have no line of {loaded.voice.name} to quote with {quoted(words)}. {hint}")


def _candidates(lines: RealLines, speaker: int | None, words: str, random: Random) -> Iterator[int]:
    """Yield lines at random: those with the words in a row first, and of each kind, those of a good length first."""
    for search in (lines.with_phrase, lines.with_words_in_a_row, lines.with_words) if words else (None,):
        found = search(words) if search else None
        for pool in (lines.of(speaker, *_QUOTABLE), lines.of(speaker)):
            yield from shuffled(pool if found is None else np.intersect1d(pool, found, assume_unique=True), random)
