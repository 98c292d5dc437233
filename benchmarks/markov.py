"""Bray beside compiled markovify: python -m benchmarks.markov FILE...

Both get the same sentences, as Bray's reader gives them, and two words of context. A sentence is the first that
passes the copy check, since markovify does not rank.
"""

import asyncio
import gc
import itertools
import random
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import markovify

from benchmarks.harness import running_bray
from benchmarks.report import duration, median_seconds, medians, print_table, seconds
from bot.cli.stack import redis_url
from bot.platforms.terminal.session import TerminalSession
from core.engines.markov.speech import draw_line
from core.index.suffix_index import SuffixIndex
from core.index.tokenized import Prompt
from core.jobs import Origin
from core.jobs.health import Ping
from core.limits import Limits
from core.readers.options import ReadOptions
from core.readers.read import read_file
from core.store.store import Store
from core.style import Style
from core.text.sentences import split_sentences
from tests.support.engines import say

STYLE, DEFAULT = Style(order=2), Style()


def train_peer(text: str) -> markovify.Text:
    return markovify.NewlineText(text, state_size=2, well_formed=False).compile(inplace=True)


def each_success(attempt: Callable[[int], object], count: int) -> float:
    """Mean seconds for each sentence that comes out; markovify sometimes gives none."""
    began, made = time.perf_counter(), 0
    for number in range(count):
        try:
            made += attempt(number) is not None
        except (markovify.text.ParamError, KeyError):
            continue
    return (time.perf_counter() - began) / made


def memory(load: Callable[[], object]) -> int:
    gc.collect()
    tracemalloc.start()
    loaded = load()
    gc.collect()
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    del loaded
    return size


def row(what: str, peer: float, ours: float, show: Callable[[float], str] = duration) -> list[str]:
    return [what, show(peer), show(ours), f"{peer / ours:,.1f}x"]


async def compare(path: Path, session: TerminalSession, store: Store) -> None:
    reading = read_file(path.name, path.read_bytes(), ReadOptions(), Limits())
    lines = [sentence for line in reading.lines for sentence in split_sentences(line.text)]
    text = "\n".join(lines)
    del reading
    random.seed(1)
    seeds = random.sample([word for word in text.split() if word.isalpha()], 30)

    # Bray goes first, and the peer's model is dropped after each use, so neither pays for the other's garbage.
    model = SuffixIndex.build(lines)
    silent = Prompt(model, "")
    say(model, None, "", STYLE, 0)
    build = median_seconds(partial(SuffixIndex.build, lines), 5)
    sentence = each_success(lambda seed: draw_line(model, None, silent, STYLE, seed), 20_000)
    third_order = each_success(lambda seed: draw_line(model, None, silent, DEFAULT, seed), 20_000)
    ranked = each_success(lambda seed: say(model, None, "", DEFAULT, seed), 1000)
    seeded = each_success(lambda seed: draw_line(model, None, Prompt(model, seeds[seed % 30]), STYLE, seed), 3000)
    numbers = itertools.count()

    async def train() -> None:
        answer = await session.say(f'!train corpus{next(numbers)} "{path}"')
        assert answer and answer.ok, answer

    (command,) = await medians([train], 3)
    blob = store.catalog(session.space).require("corpus0").model  # the product's own, with its speakers' rows

    def load() -> SuffixIndex:
        return SuffixIndex.from_bytes(store.read(blob))

    cold, size = median_seconds(load, 5), memory(load)
    ping = partial(session.router.services.workers.ask, Ping(Origin(session.space, ())))
    works = [ping, partial(session.say, "!speak corpus0/")]
    speaking = {"taking turns": await medians(works, 1000)}
    speaking["each in a run of its own"] = [(await medians([work], 1000))[0] for work in works]

    peer_build = median_seconds(partial(train_peer, text), 3)
    peer = train_peer(text)
    peer_sentence = each_success(lambda _: peer.make_sentence(), 500)
    peer_seeded = each_success(lambda number: peer.make_sentence_with_start(seeds[number], strict=False), 30)
    peer_saving, saved = seconds(peer.to_json), peer.to_json()
    peer = None
    peer_load = partial(markovify.NewlineText.from_json, saved)

    print(f"{path.name}: {len(lines):,} sentences, {len(text.split()):,} words\n")
    print_table(
        ["", "markovify", "Bray", "Ratio"],
        [
            row("Lines to a model ready to sample", peer_build, build),
            row("One copy-checked sentence", peer_sentence, sentence),
            row("The same at Bray's default order, 3", peer_sentence, third_order),
            row("Bray's default line, the best of many", peer_sentence, ranked),
            row("One sentence from a seed word", peer_seeded, seeded),
            row("Cold load", median_seconds(peer_load, 3), cold),
            row("Memory of a loaded model", memory(peer_load), size, lambda size: f"{size / 1e6:.3g} MB"),
            row("Whole `!train`", peer_build + peer_saving, command),
        ],
    )
    for how, (empty, spoken) in speaking.items():
        print(f"Whole `!speak`, {how}: {duration(spoken)}, {spoken / empty:.2f}x an empty task's {duration(empty)}\n")


async def main(paths: list[Path]) -> None:
    async with running_bray() as router:
        with redis_url(router.services.settings) as url:
            for number, path in enumerate(paths):
                await compare(path, TerminalSession(router, space=f"bench{number}"), Store(url))


if __name__ == "__main__":
    asyncio.run(main([Path(argument) for argument in sys.argv[1:]]))
