"""`!similar` and `!stats`: python -m benchmarks.similar quality|speed PATH... [--keep FOLDER] [--minutes M]

`quality` compares count vectors with an RNN's embeddings, by agreement with MiniLM. Each path is a file or a folder.
`speed` times whole commands on each file; `--words N` enlarges it first, and `--rnn` trains an RNN on it.
"""

import argparse
import asyncio
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import running_bray
from benchmarks.large import enlarged
from benchmarks.report import duration, medians, print_table
from bot.platforms.terminal.session import TerminalSession
from core.index.suffix_index import SuffixIndex
from core.jobs import Origin
from core.jobs.health import Ping
from core.limits import Limits
from core.readers.options import ReadOptions
from core.readers.read import read_file
from core.tools.neighbours import Neighbourhood
from core.tools.vectors import WordVectors, joined, unit
from core.tools.vocabulary import Vocabulary

JUDGE = "sentence-transformers/all-MiniLM-L6-v2"
QUERIES, LISTED, AGREED = 500, 10, 50
BANDS = {"5 to 19": (5, 20), "20 or more": (20, np.inf)}


def model_of(path: Path) -> SuffixIndex:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    readings = (read_file(file.name, file.read_bytes(), ReadOptions(), Limits()) for file in files)
    return SuffixIndex.build([line.text for reading in readings for line in reading.lines])


def judged(words: list[str]) -> np.ndarray:
    """MiniLM's vector for each word, less what they all share."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, network = AutoTokenizer.from_pretrained(JUDGE), AutoModel.from_pretrained(JUDGE, use_kernels=False)
    vectors = np.zeros((len(words), network.config.hidden_size), np.float32)
    by_length = np.argsort([len(tokenizer.tokenize(word)) for word in words])
    for batch in np.array_split(by_length, 1 + len(words) // 256):
        given = tokenizer([words[at] for at in batch], padding=True, return_tensors="pt")
        with torch.inference_mode():
            vectors[batch] = (network(**given).last_hidden_state * given.attention_mask[..., None]).sum(1).numpy()
    return unit(unit(vectors) - unit(vectors).mean(0))


def embeddings_of(model: SuffixIndex, vocabulary: Vocabulary, kept: Path, seconds: float) -> np.ndarray:
    from core.engines.rnn import load
    from core.engines.standalone import StandaloneVoice
    from core.tools.embeddings import by_family

    engine = load("auto")
    if not kept.exists():
        trainer = engine.trainer(model, seconds / 60, None)
        while not trainer.finished:
            trainer.run(1)
        kept.write_bytes(trainer.result([]).weights)
    return by_family(*engine.embeddings(StandaloneVoice(model, trained=kept.read_bytes())), vocabulary)


def quality(path: Path, keep: Path, seconds: float) -> list[list[str]]:
    """The share of a word's ten neighbours that are among MiniLM's fifty. Its own inflections never count."""
    model, random = model_of(path), np.random.default_rng(0)
    counted = WordVectors(model)
    vocabulary, around = counted.vocabulary, Neighbourhood(model, None, counted.vocabulary)
    words = [vocabulary.written[at] for at in np.unique(vocabulary.families, return_index=True)[1]]
    judge, fit = judged(words), np.array([word.isalpha() for word in words]) & ~vocabulary.stop
    chance = unit(random.standard_normal(counted.by_family.shape, np.float32))
    learned = embeddings_of(model, vocabulary, keep / f"{path.name}.rnn", seconds)
    spaces = [chance, counted.by_family, learned, joined(counted.by_family, learned)]

    def agreement(family: int) -> list[float]:
        good = set(np.argsort(-judge @ judge[family])[1 : 1 + AGREED].tolist())
        lists = (around.nearest([family], space)[0][:LISTED] for space in spaces)
        return [sum(other in good for _, other in found) / LISTED for found in lists]

    rows = []
    for band, (low, high) in BANDS.items():
        families = random.permutation(np.flatnonzero(fit & (low <= vocabulary.uses) & (vocabulary.uses < high)))
        scores = 100 * np.array([agreement(family) for family in families[:QUERIES]])  # (queries, spaces)
        lead = scores[:, 3] - scores[:, 1]
        margin = f"{lead.mean():+.1f} ± {1.96 * lead.std() / len(lead) ** 0.5:.1f}"
        rows.append([path.name, band, *(f"{score:.1f}%" for score in scores.mean(0)), margin])
    return rows


async def speed(path: Path, rnn_minutes: float | None) -> None:
    async with running_bray() as router:
        session = TerminalSession(router)

        async def say(command: str) -> None:
            answer = await session.say(command)
            assert answer.ok, answer

        engine = " --engine rnn" if rnn_minutes else ""
        how = f"{engine} --minutes {rnn_minutes}" if rnn_minutes else ""
        print((await session.say(f'!train text "{path}"{how}')).body.splitlines()[0], "\n")
        (starting,) = await medians([partial(say, "!similar shared/ night")], 1)
        commands = [
            "!similar text/ night",
            "!similar text/ night love money head good go",
            "!similar text/ night beautifull",
            "!stats text",
            "!similar text/ night love --map",
        ]
        commands = [command + engine * command.startswith("!similar") for command in commands]
        works = [partial(say, command) for command in commands]
        firsts = await medians(works, 1)
        empty, *warm = await medians(
            [partial(router.services.workers.ask, Ping(Origin(session.space, ()))), *works[:-1]], 300
        )
        warm += await medians(works[-1:], 5)
    rows = zip(commands, firsts, warm, strict=True)
    print_table(
        ["Command", "First", "Warm, median", "Empty tasks"],
        [[f"`{name}`", duration(first), duration(later), f"{later / empty:.1f}x"] for name, first, later in rows],
    )
    print(f"An empty task: {duration(empty)}. Starting the tools worker, once: {duration(starting)}.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["quality", "speed"])
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--keep", type=Path, help="a folder in which trained weights are kept for the next run")
    parser.add_argument("--minutes", type=float, default=2, help="of training for each RNN")
    parser.add_argument("--rnn", action="store_true")
    parser.add_argument("--words", type=int)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if given.task == "quality":
            rows = [
                row for path in given.paths for row in quality(path, given.keep or Path(folder), 60 * given.minutes)
            ]
            print_table(["Corpus", "Uses of the word", "Random", "Count vectors", "RNN", "Both", "Over counts"], rows)
            return
        for path in given.paths:
            if given.words:
                text = path.read_text()
                path = Path(folder, path.name)
                path.write_bytes(enlarged(text, len(text) * given.words // len(text.split())))
            asyncio.run(speed(path, given.minutes if given.rnn else None))


if __name__ == "__main__":
    main()
