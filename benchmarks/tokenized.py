"""Benchmark sets come tokenized, one passage a line. These are their Markov models, with one vocabulary."""

import re
from pathlib import Path

import numpy as np

from core.index.suffix_index import SuffixIndex


def load_parts(*paths: Path) -> list[SuffixIndex]:
    """Each word is respelled with a number, so that Bray neither splits it again nor folds its case."""
    spelled: dict[str, str] = {}

    def respell(word: str) -> str:
        if word not in spelled:
            letters = re.sub("[^A-Za-z]", "", word) or "x"
            spelled[word] = f"{letters[0]}{len(spelled)}{letters}"
        return spelled[word]

    parts = [[" ".join(map(respell, row.split())) for row in path.read_text().splitlines()] for path in paths]
    whole = SuffixIndex.build([line for part in parts for line in part])
    part_of = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    return [whole.only(part_of == number) for number in range(len(parts))]
