"""The 5-gram's perplexity on Penn Treebank: python -m benchmarks.kneser_ney FOLDER"""

import sys
from pathlib import Path

from benchmarks.report import print_table
from benchmarks.tokenized import load_parts
from core.engines.rnn.mixture import perplexity
from core.index.held_out import Text
from core.index.smoothing import KneserNey


def main(folder: Path) -> None:
    learned, *held = load_parts(*(folder / f"ptb.{part}.txt" for part in ("train", "valid", "test")))
    smoothed = KneserNey(learned, 5)
    scores = [f"{perplexity(smoothed.probabilities(Text.of(part).words)):.1f}" for part in held]
    print_table(["Validation", "Test"], [scores])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
