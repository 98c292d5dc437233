"""A stand-in for a prompted language model, which is as bad as one can be: it quotes its examples whenever it may."""

import random
from typing import NamedTuple

from core.engines.api import Candidate, lines_of


class Examples(NamedTuple):
    texts: list[str]
    nbytes: int = 1000


class QuotingEngine:
    def draw(self, voice, request):
        name = None if voice.speaker is None else voice.speakers[voice.speaker]
        examples = voice.cached(
            ("examples", name),
            lambda: Examples([line.text for line in lines_of(voice) if name in (None, line.speaker)]),
        )
        rng = random.Random(request.seed)
        for _ in range(20):
            quotes = rng.choices(examples.texts, k=4)
            own = [
                f"Frankly {' '.join(quote.split()[:3])} is beneath my {rng.choice(quote.split())}" for quote in quotes
            ]
            yield [
                Candidate(f"{request.prompt} {text}".strip(), cost)
                for texts, cost in ((quotes, -1000), (own, 0))
                for text in texts
            ]


def load(device):
    return QuotingEngine()
