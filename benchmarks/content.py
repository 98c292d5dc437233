"""What `content normal` drops: python -m benchmarks.content PATH... [--voice TITLE=PATH:NAME --about WORD...]

For each path, the share of its real lines that are dropped. With a voice, its unfiltered lines about each word, marked
with the verdict, to be labelled by reading them.
"""

import argparse
from pathlib import Path

from benchmarks.conversation.cast import lines_in, read_pair
from core.engines.api import Request
from core.engines.choose import choose_line
from core.engines.markov.speech import MarkovEngine
from core.style import Style
from core.text.censor import Censor

_CENSOR = Censor(slurs=True)  # so that only `content` counts


def main(given: argparse.Namespace) -> None:
    for path in given.paths:
        texts = [line.text for line in lines_in(path)]
        dropped = sum(map(_CENSOR.objects, texts))
        print(f"{path.name}: {dropped:,} of {len(texts):,} lines ({dropped / len(texts):.2%})")
    for voice in given.voice.voices.values() if given.voice else ():
        for word in given.about:
            recent = b""
            for seed in range(given.lines):
                request = Request(word, style=Style(about=True), seed=seed, recent=recent)
                if line := choose_line(MarkovEngine(), voice, request, lambda text: False):
                    recent = line.recent
                    print("dropped" if _CENSOR.objects(line.text) else "kept   ", line.text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="*")
    parser.add_argument("--voice", type=read_pair)
    parser.add_argument("--about", nargs="+", default=[])
    parser.add_argument("--lines", type=int, default=8, help="for each word")
    main(parser.parse_args())
