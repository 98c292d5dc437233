"""How much `!spin` raises GPT-2's loss on held-out articles, against `--window 1,1` at as many changes."""

import argparse
import asyncio
import re

from benchmarks.articles import arguments, having_learned
from benchmarks.judge import Judge
from benchmarks.report import print_table
from bot.commands.spin import RATE
from bot.platforms.terminal.session import TerminalSession

_BASELINE = "`--window 1,1`"


async def spin(session: TerminalSession, article: str, options: str) -> tuple[str, int, int]:
    """The text, how many words were changed, and how many it has."""
    post = await session.say(f"!spin news/ {article} {options}")
    changed, words = re.findall(r"\d+", post.note.replace(",", ""))[:2]
    return post.body, int(changed), int(words)


async def main(given: argparse.Namespace) -> None:
    spun: dict[tuple[float, str], list[tuple[str, int, int]]] = {}
    async with having_learned(given) as (session, _, held_out):
        originals = [(await spin(session, article, "--rate 0"))[0] for article in held_out]
        for rate in given.rates:
            for seed, article in enumerate(held_out):
                for engine in ("markov", "rnn") if given.minutes else ("markov",):
                    result = await spin(session, article, f"--rate {rate} --seed {seed} --engine {engine}")
                    spun.setdefault((rate, engine), []).append(result)
                _, changed, words = spun[rate, "markov"][-1]
                plain = await spin(session, article, f"--rate {changed / words} --seed {seed} --window 1,1")
                spun.setdefault((rate, _BASELINE), []).append(plain)
    judge, rises, shares = Judge(), {}, {}

    def loss(texts: list[str]) -> float:
        losses, tokens = zip(*judge.losses(texts), strict=True)
        return sum(losses) / sum(tokens)

    before = loss(originals)
    for key, results in spun.items():
        texts, changed, words = zip(*results, strict=True)
        rises[key], shares[key] = loss(list(texts)) - before, sum(changed) / sum(words)
    print(f"{len(originals)} articles, at {before:.3f} nats a token\n")
    print_table(
        ["Rate", "Method", "Words changed", "Rise in loss", "Against the baseline"],
        (
            [str(rate), name, f"{shares[rate, name]:.1%}", f"{rise:.3f}", f"{rise / rises[rate, _BASELINE]:.2f}x"]
            for (rate, name), rise in rises.items()
        ),
    )


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--rates", type=float, nargs="+", default=[RATE])
    asyncio.run(main(parser.parse_args()))
