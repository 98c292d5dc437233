"""Made-up business news, in which some words are used just alike."""

import random
from functools import cache

from core.index.suffix_index import SuffixIndex
from core.tools.grammar import Grammar, NGram
from core.tools.scoring import mixed

_PATTERNS = [
    "The firm|company|business made|built a|one big|large|huge engine|motor in Oslo|Lima|Rome.",
    "Its profits|earnings rose|grew|fell|dropped by 3|7 points.",
    "People say that it is not|still|now good|fine.",
    "We feed|keep hungry|tame cats, so they purr.",
    "We feed|keep hungry|tame dogs, so they bark.",
]
_random = random.Random(0)
LINES = [" ".join(_random.choice(word.split("|")) for word in pattern.split()) for pattern in _PATTERNS * 120]
LINES = [line.removesuffix(".") + "." for line in LINES]
TEXT = " ".join(LINES)


@cache
def scorer():
    model = SuffixIndex.build(LINES)
    return mixed(Grammar(model), [NGram.of(model)])
