"""Can a round of `!game` be won without reading the line? python -m benchmarks.games FILE...

For `!game real`, a nearest-neighbours player sees only each line's length and marks, and the answers to all other
rounds. The baseline pits `!speak` against `!quote`. For `!game who`, a player always picks the most talkative choice.
"""

import asyncio
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.harness import running_bray
from benchmarks.report import print_table
from bot.platforms.terminal.session import TerminalSession

_ROUNDS, _NEIGHBOURS = 400, 15


def accuracy(lines: list[tuple[str, bool]]) -> float:
    rows = [
        [len(text), len(text.split()), text[0].isupper(), *(text.count(mark) for mark in ",.!?;:-'\"…")]
        + [text.endswith(mark) for mark in ".!?…"]
        for text, _ in lines
    ]
    features, real = np.array(rows, float), np.array([is_real for _, is_real in lines])
    features /= features.std(0) + 1e-9
    apart = np.abs(features[:, None] - features).sum(2) + np.diag(np.full(len(lines), np.inf))
    return float(((real[apart.argsort(1)[:, :_NEIGHBOURS]].mean(1) > 0.5) == real).mean())


async def row(session: TerminalSession, file: Path) -> list[str]:
    async def say(text: str) -> list[str]:
        return (await session.say(text)).body.split("\n")

    await say(f'!train own "{file}"')
    dealt, plain, rounds = [], [], []
    for seed in range(_ROUNDS):
        line = (await say(f"!game real --seed {seed}"))[0][1:-1]
        dealt.append((line, (await say("!game reveal"))[0] == "Answer: Real"))
        plain.append(((await say(f"!{'quote' if seed % 2 else 'speak'} own/ --seed {seed}"))[0], bool(seed % 2)))
        choices = [re.sub(r"^\d\. ", "", choice) for choice in (await say(f"!game who --seed {seed}"))[1:]]
        rounds.append((choices, (await say("!game reveal"))[0].removeprefix("Answer: ")))
    answers = Counter(answer for _, answer in rounds)
    won = np.mean([max(choices, key=answers.__getitem__) == answer for choices, answer in rounds])
    chance = np.mean([1 / len(choices) for choices, _ in rounds])
    return [file.name, *(f"{share:.0%}" for share in (accuracy(dealt), accuracy(plain), won, chance))]


async def main(files: list[Path]) -> None:
    async with running_bray() as router:
        rows = [await row(TerminalSession(router, f"games-{number}"), file) for number, file in enumerate(files)]
    print_table(["", "`!game real`", "`!speak` or `!quote`", "`!game who`", "By chance"], rows)


if __name__ == "__main__":
    asyncio.run(main([Path(argument) for argument in sys.argv[1:]]))
