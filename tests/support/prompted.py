"""A stand-in for a prompted language model, which is as bad as one can be: it quotes its examples whenever it may."""

import random
from typing import NamedTuple

from core.engines.api import Candidate


def lines(index):
    return zip(index.line_texts(), index.line_speakers(), strict=True)


class Examples(NamedTuple):
    texts: list[str]
    nbytes: int = 1000


class QuotingEngine:
    def draw(self, voice, request):
        examples = voice.cached(
            ("examples", voice.speaker),
            lambda: Examples([text for text, speaker in lines(voice.index) if voice.speaker in (None, speaker)]),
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


def load(device, model):
    return QuotingEngine()
