"""The job behind `!game`: it makes a round's question."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from math import inf
from operator import itemgetter
from random import Random

from core.corpora.voices import Voice
from core.engines.api import Request
from core.engines.choose import choose_line
from core.errors import Refusal
from core.index.jit import Longs
from core.jobs.game import Deal, Dealt
from core.question import Question
from core.style import Style
from core.tools.questions import LENGTHS, MOST_CHOICES, Cast, Outlines, mentions
from core.tools.real_lines import RealLines, shuffled
from worker.corpus.loaded_voice import LoadedVoice, load_voice
from worker.corpus.quoting import may_show, real_lines, source_of, voice_of
from worker.runtime.context import Context

_REAL_OR_NOT = ("Real", "Bray")
_MOST_TRIES = 300  # lines that may prove unfit, before the search ends
_MOST_INVENTED = 4  # lines, in search of one that has a real twin
_ALIKE_ENOUGH = 2  # as two lines are that differ only by a word
_LONGEST = 300  # characters


def deal(job: Deal, context: Context) -> Dealt:
    loaded = load_voice(context.runtime, job.origin, job.voice)
    dealer = _Dealer(job, loaded, real_lines(loaded))
    return dealer.real_or_not() if job.real_or_not else dealer.who_said_it()


class _Dealer:
    def __init__(self, job: Deal, loaded: LoadedVoice, lines: RealLines) -> None:
        self.job, self.loaded, self.lines, self.corpus = job, loaded, lines, loaded.voice.corpus
        self.random, self.freed = Random(job.seed), list[int]()
        self.used = {checksum: at for at, checksum in enumerate(job.used)}

    def who_said_it(self) -> Dealt:
        cast = self.loaded.cached("cast", lambda: Cast(self.lines, self.corpus))
        if len(cast.lines) < 2:
            raise Refusal(f"That game needs two speakers, and {self.corpus.name} has fewer. Try: !game real")
        wanted = min(MOST_CHOICES, len(cast.lines)) - 1
        for line, text in self._unused_first(*(cast.lines[one] for one in cast.shuffled(self.random))):
            speaker = int(self.lines.speakers[line])
            # Nobody says their own name, and one who is named is being spoken to or of.
            rivals = (one for one in cast.shuffled(self.random) if one != speaker and not self._names(text, one))
            if self._names(text, speaker) or not (wrong := list(islice(rivals, wanted))):
                continue
            if set(wrong).isdisjoint(self.lines.speakers[self.lines.equal_to(text)].tolist()):
                choices = self.random.sample([speaker, *wrong], 1 + len(wrong))
                names = tuple(self.corpus.speakers[one].name for one in choices)
                return self._real(line, text, names, choices.index(speaker), f"Who said it, in {self.corpus.name}?")
        raise self._nothing()

    def real_or_not(self) -> Dealt:
        """Pair a made-up line with a real one that looks like it, and toss a coin. So looks say nothing of either."""
        speaker = self.loaded.speaker
        if not len(self.lines.of(speaker, *LENGTHS[-1])):
            raise self._nothing()
        outlines = self.loaded.cached(("outlines", speaker), lambda: Outlines(self.lines, speaker))
        if not (first := next(self._unused_first(outlines.lines), None)):
            raise self._nothing()
        pairs = []
        for text, voice in filter(None, (self._invent(first[0]) for _ in range(_MOST_INVENTED))):
            alike = islice(outlines.most_like(text, self.random), _MOST_TRIES)
            unlikeness, twin = next((one for one in alike if self._is_available(one[1])), (inf, first[0]))
            pairs.append((unlikeness, twin, text, voice))
            if unlikeness <= _ALIKE_ENOUGH:
                break
        if not pairs:
            raise Refusal(f"{self.loaded.voice.name} has too little text to make up a line. Add more with !train.")
        _, twin, text, voice = min(pairs, key=itemgetter(0))
        prompt = f"Is it really from {self.corpus.name}, or did I make it up?"
        if self.random.random() < 0.5:
            return self._real(twin, self.lines.text(twin), _REAL_OR_NOT, 0, prompt)
        return Dealt(Question(text, _REAL_OR_NOT, 1, voice.name, voice.path, prompt, "I made it up."), None, self.freed)

    def _invent(self, like: int) -> tuple[str, Voice] | None:
        """Make up a line by the speaker of a real one, and of about its length."""
        voice, censor = voice_of(self.loaded, like), self.job.origin.censor
        request = Request(style=Style(words=2 * int(self.lines.words[like])), seed=self.random.getrandbits(40))
        speaking = replace(self.loaded, speaker=voice.speaker)
        line = choose_line(self.loaded.engine, speaking, request, lambda text: not may_show(text, censor))
        return (line.text, voice) if line and not (line.quoted or line.unwanted) else None

    def _unused_first(self, *pools: Longs) -> Iterator[tuple[int, str]]:
        """Yield the lines that may be shown, with their texts. Once all are used they are freed, the latest last."""
        used, skipped, tries = self.used, {}, 0
        for line in chain.from_iterable(shuffled(pool, self.random) for pool in pools):
            if _checksum(text := self.lines.text(line)) in used:
                skipped[line] = text
            elif (tries := tries + 1) > _MOST_TRIES:
                break
            elif self._fits(text):
                yield line, text
        if skipped:
            self.freed = sorted(set(map(_checksum, skipped.values())), key=used.__getitem__)
            again = sorted(skipped.items(), key=lambda item: _checksum(item[1]) == self.freed[-1])
            yield from ((line, text) for line, text in again if self._fits(text))

    def _is_available(self, line: int) -> bool:
        checksum = _checksum(text := self.lines.text(line))
        return (checksum not in self.used or checksum in self.freed[:-1]) and self._fits(text)

    def _fits(self, text: str) -> bool:
        return len(text) <= _LONGEST and may_show(text, self.job.origin.censor)

    def _names(self, text: str, speaker: int) -> bool:
        voice = Voice(self.corpus, speaker)
        return mentions(text, [voice.name, *voice.aliases, *voice.other_names])

    def _real(self, line: int, text: str, choices: tuple[str, ...], answer: int, prompt: str) -> Dealt:
        voice, source = voice_of(self.loaded, line), "From {}, line {}.".format(*source_of(self.loaded, line))
        question = Question(text, choices, answer, voice.name, voice.path, prompt, source)
        return Dealt(question, _checksum(text), self.freed)

    def _nothing(self) -> Refusal:
        return Refusal(f"{self.corpus.name} has no line that makes a fair round here. Try another: !voices lists them.")


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
