"""What hiding private words costs a chat's voice: python -m benchmarks.chats EXPORT..."""

import sys
from pathlib import Path

from benchmarks.judge import Judge
from benchmarks.report import duration, median_seconds, print_table
from core.index.redaction import message_numbers
from core.index.suffix_index import SuffixIndex
from core.limits import Limits
from core.lines import Line
from core.readers.options import ReadOptions
from core.readers.read import read_file
from core.style import Style
from core.text.tokens import HIDDEN
from tests.support.engines import say

SIZES = (400, 5_000, 50_000)  # messages
LINES = 200


def channel(model: SuffixIndex) -> list[str]:
    """Lines as one channel would get them."""
    texts, recent = [], b""
    for seed in range(LINES):
        if line := say(model, None, "", Style(), seed, chat=True, recent=recent):
            texts.append(line.text)
            recent = line.recent
    return texts


def measure(lines: list[Line], hiding: bool, judge: Judge) -> list[str]:
    def build() -> SuffixIndex:
        return SuffixIndex.build([line.text for line in lines], message_numbers(lines) if hiding else None)

    model = build()
    texts = channel(model)
    print(*texts[:3], sep="\n", end="\n\n", file=sys.stderr)
    words = [text.lower().split() for text in texts]
    trigrams = [tuple(row[at : at + 3]) for row in words for at in range(len(row) - 2)]
    hidden = (model.index.traits[model.index.tokens] & HIDDEN == HIDDEN).sum() / model.words_a_line().sum()
    return [
        f"{hidden:.1%}",
        f"{judge.perplexity(texts):.0f}",
        f"{len(set(trigrams)) / len(trigrams):.0%}",
        f"{sum(map(len, words)) / len(words):.1f}",
        duration(median_seconds(build, 3)),
    ]


def main(paths: list[Path]) -> None:
    judge, rows = Judge(), []
    for path in paths:
        lines = read_file(path.name, path.read_bytes(), ReadOptions(), Limits()).lines
        for size in sorted({min(size, len(lines)) for size in SIZES}):
            rows += [[path.name, f"{size:,}", *measure(lines[-size:], hiding, judge)] for hiding in (False, True)]
    print_table(["Chat", "Messages", "Words hidden", "Perplexity", "Distinct trigrams", "Words", "Build"], rows)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
