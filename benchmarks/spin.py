"""How much `!spin` raises GPT-2's loss and changes the meaning, against `--window 1,1` at as many changes."""

import argparse
import asyncio
import re
import statistics
import time
from collections import defaultdict

from benchmarks.articles import arguments, having_learned
from benchmarks.judge import Judge
from benchmarks.meaning import Meaning
from benchmarks.report import print_table
from bot.commands.spin import RATE
from bot.platforms.terminal.session import TerminalSession

_BASELINE = "`--window 1,1`"


async def spin(session: TerminalSession, article: str, options: str) -> tuple[str, int, int]:
    """The text, how many words were changed, and how many it has."""
    post = await session.say(f"!spin news/ {article} {options}")
    changed, words = re.findall(r"\d+", post.note.replace(",", ""))[:2]
    return post.body, int(changed), int(words)


def _times(seconds: list[float]) -> str:
    return f"{statistics.median(seconds):.1f}, {max(seconds[1:] or seconds):.1f}"  # the first waits for the model


async def main(given: argparse.Namespace) -> None:
    spun: dict[tuple[float, str], list[tuple[str, int, int]]] = {}
    seconds: dict[tuple[float, str], list[float]] = defaultdict(list)
    engines = ["markov", *["rnn"] * bool(given.minutes), *["transformer"] * (given.model != "off")]
    async with having_learned(given) as (session, _, held_out):
        originals = [(await spin(session, article, "--rate 0 --engine markov"))[0] for article in held_out]
        for rate in given.rates:
            for seed, article in enumerate(held_out):
                for engine in engines:
                    began = time.perf_counter()
                    result = await spin(session, article, f"--rate {rate} --seed {seed} --engine {engine}")
                    seconds[rate, engine].append(time.perf_counter() - began)
                    spun.setdefault((rate, engine), []).append(result)
                _, changed, words = spun[rate, "markov"][-1]
                plain = await spin(session, article, f"--rate {changed / words} --seed {seed} --window 1,1")
                spun.setdefault((rate, _BASELINE), []).append(plain)
    judge, meaning, rises, shares, lost = Judge(), Meaning(), {}, {}, {}

    def loss(texts: list[str]) -> float:
        losses, tokens = zip(*judge.losses(texts), strict=True)
        return sum(losses) / sum(tokens)

    before = loss(originals)
    for key, results in spun.items():
        texts, changed, words = zip(*results, strict=True)
        rises[key], shares[key] = loss(list(texts)) - before, sum(changed) / sum(words)
        lost[key] = meaning.lost(originals, texts)
    print(f"{len(originals)} articles, at {before:.3f} nats a token\n")
    print_table(
        [
            "Rate",
            "Method",
            "Words changed",
            "Rise in loss",
            "Against the baseline",
            "Meaning lost",
            "Median, most seconds",
        ],
        (
            [
                str(rate),
                name,
                f"{shares[rate, name]:.1%}",
                f"{rise:.3f}",
                f"{rise / rises[rate, _BASELINE]:.2f}x",
                f"{lost[rate, name]:.3f}",
                _times(seconds[rate, name] or [0]),
            ]
            for (rate, name), rise in rises.items()
        ),
    )


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--rates", type=float, nargs="+", default=[RATE])
    asyncio.run(main(parser.parse_args()))
