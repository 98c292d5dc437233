"""How often `!predict` fills a blank in a held-out sentence with the word that stood there, and how fast it is."""

import argparse
import asyncio
import random
import time
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

from benchmarks.articles import arguments, having_learned, sentences
from benchmarks.harness import running_bray
from benchmarks.report import duration, medians, print_table
from bot.platforms.terminal.session import TerminalSession
from core.jobs import Origin
from core.jobs.health import Ping
from core.text.tokens import WORD, tokenize, traits, words_of

_TIMED = [
    "!predict big/ What is the",
    "!predict big/ I do not know what the ___ of this is, my lord, but I will tell you all that I have heard.",
    "!spin big/ I have heard a strange tale of the old king, and it fills my heart with great fear and sorrow.",
]


def padded(tokens: list[str]) -> list[str]:
    return ["", *words_of(tokens), ""]


async def accuracy(given: argparse.Namespace) -> None:
    async with having_learned(given) as (session, articles, held_out):
        table: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for words in map(padded, map(tokenize, sentences(articles.learned))):
            for left, word, right in zip(words, words[1:], words[2:], strict=False):
                table[left, right][word] += bool(traits(word) & WORD)  # it too is told that a blank is no mark
        lines = map(tokenize, sentences(held_out))
        blanks = [(tokens, at) for tokens in lines for at, token in enumerate(tokens) if traits(token) & WORD]
        blanks, right = random.Random(0).sample(blanks, min(len(blanks), given.blanks)), Counter[str]()
        for tokens, at in blanks:
            left, word, after = padded(tokens)[at : at + 3]
            right["Trigram table"] += word in dict(table[left, after].most_common(1))
            text = "".join(tokens[:at]) + " ___ " + "".join(tokens[at + 1 :])
            for engine in ("markov", "rnn") if given.minutes else ("markov",):
                first = (await session.say(f"!predict news/ {text} --engine {engine}")).body.split()[1]
                right[f"`--engine {engine}`"] += words_of([first]) == [word]
    baseline = right["Trigram table"]
    rows = [[name, f"{count / len(blanks):.1%}", f"{count / baseline:.2f}x"] for name, count in right.items()]
    print_table([f"{len(blanks):,} blanks", "Right first time", "Against the table"], rows)


async def speed(corpus: Path) -> None:
    async with running_bray() as router:
        session, firsts = TerminalSession(router), []
        await session.say(f'!train big "{corpus}"')
        await session.say("!predict shared/Donkey I")  # the worker starts at its first job
        for command in _TIMED:
            began = time.perf_counter()
            await session.say(command)
            firsts.append(time.perf_counter() - began)
        ping = partial(router.services.workers.ask, Ping(Origin(session.space, ())))
        empty, *times = await medians([ping, *(partial(session.say, command) for command in _TIMED)], 200)
    rows = zip(("Next word", "Blank", "Spin a sentence"), firsts, times, strict=True)
    print_table(
        ["Command", "First use, in this order", "Median", f"Against an empty task ({duration(empty)})"],
        [[name, duration(first), duration(warm), f"{warm / empty:.1f}x"] for name, first, warm in rows],
    )


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--blanks", type=int, default=4000)
    parser.add_argument("--speed", type=Path, help="a large corpus on which to time !predict and !spin")
    given = parser.parse_args()
    if given.blanks:
        asyncio.run(accuracy(given))
    if given.speed:
        asyncio.run(speed(given.speed))
