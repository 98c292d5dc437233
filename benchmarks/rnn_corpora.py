"""`!train --engine rnn` with its defaults, on real corpora: python -m benchmarks.rnn_corpora PATH..."""

import asyncio
import sys
from functools import partial
from pathlib import Path

from benchmarks.harness import running_bray
from benchmarks.report import duration, medians, print_table
from bot.platforms.terminal.session import TerminalSession
from core.jobs import Origin
from core.jobs.stats import GetStats


async def main(paths: list[Path]) -> None:
    rows = []
    async with running_bray() as router:
        for number, path in enumerate(paths):
            session = TerminalSession(router, space=f"bench{number}")
            print((await session.say(f'!train corpus "{path}" --engine rnn')).body, file=sys.stderr)
            print((await session.say("!speak --engine rnn --count 8 --seed 1")).body, file=sys.stderr)
            stats = await router.services.workers.ask(GetStats(Origin(session.space, ())))
            (speaking,), trained = await medians([partial(session.say, "!speak --engine rnn")], 30), stats.trained
            scores = (f"{score:.1f}" for score in (trained.n_gram, trained.best.alone, trained.best.mixed))
            rows.append([path.name, f"{stats.corpus.words:,}", duration(trained.seconds), *scores, duration(speaking)])
    print_table(["Corpus", "Words", "Training", "n-gram", "RNN alone", "Mixed", "`!speak`, median"], rows)


if __name__ == "__main__":
    asyncio.run(main([Path(argument) for argument in sys.argv[1:]]))
