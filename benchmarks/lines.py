"""Default lines beside markovify's: python -m benchmarks.lines FILE... --voices NAME...

Bray's are what `!speak` after `!speak` gives in one channel. markovify learns the same voice, and gives a line of
the same length for each.
"""

import argparse
import asyncio
import json
import random
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import markovify

from benchmarks.copying import copies, run_together, words
from benchmarks.harness import running_bray
from benchmarks.judge import Judge
from benchmarks.report import print_table
from benchmarks.speakers import Classifier
from bot.platforms.terminal.session import TerminalSession
from core.jobs import Origin
from core.jobs.speak import Speak
from core.limits import Limits
from core.lines import Line
from core.readers.options import ReadOptions
from core.readers.read import read_file
from core.text.sentences import split_sentences

LINES = 200
_PEER_DRAWS = 20_000


def by_markovify(speeches: Sequence[str], like: Sequence[str], seed: int) -> list[str]:
    """A line of the same length for each, or of the nearest that it makes."""
    random.seed(seed)
    text = "\n".join(sentence for speech in speeches for sentence in split_sentences(speech))
    peer = markovify.NewlineText(text, state_size=2, well_formed=False).compile(inplace=True)
    drawn: dict[int, list[str]] = defaultdict(list)
    for line in filter(None, (peer.make_sentence() for _ in range(_PEER_DRAWS))):
        drawn[len(line.split())].append(line)
    return [
        drawn[min((abs(length - len(line.split())), length) for length in drawn if drawn[length])[1]].pop()
        for line in like
    ]


def distinct_trigrams(lines: Sequence[str]) -> float:
    trigrams = [tuple(said[at : at + 3]) for said in map(words, lines) for at in range(len(said) - 2)]
    return len(set(trigrams)) / len(trigrams)


def has_new_sentence(line: str, source: str) -> bool:
    """Two quotations, one after the other, pass the copy guard and please the judge."""
    return any(run_together([sentence]) not in source for sentence in split_sentences(line))


async def train(session: TerminalSession, corpus: str, lines: Sequence[Line], engine: str) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        print(*(json.dumps({"speaker": line.speaker, "text": line.text}) for line in lines), sep="\n", file=file)
        file.flush()
        answer = await session.say(f'!train {corpus} "{file.name}" --engine {engine}')
    assert answer and answer.ok, answer


async def channel(session: TerminalSession, voice: str, engine: str, first_seed: int) -> list[str]:
    lines, recent = [], b""
    for seed in range(first_seed, first_seed + LINES):
        job = Speak(Origin(session.space, ()), voice=voice, run_on=engine or "markov", seed=seed, recent=recent)
        spoken = await session.router.services.workers.ask(job)
        lines, recent = lines + spoken.lines, spoken.recent
    return lines


def figures(judge: Judge, channels: list[list[str]], speeches: list[str], source: str) -> list[str]:
    """Each is the mean of the channels'."""
    peers = [by_markovify(speeches, lines, seed) for seed, lines in enumerate(channels)]
    ours = [line for lines in channels for line in lines]

    def both(measure: Callable[[list[str]], float]) -> list[float]:
        return [statistics.mean(map(measure, side)) for side in (channels, peers)]

    return [
        _against(*both(judge.perplexity), ".1f"),
        _against(*both(distinct_trigrams), ".1%"),
        "{:.0%}, {:.0%}".format(*both(lambda lines: len(set(lines)) / len(lines))),
        f"{statistics.mean(len(line.split()) for line in ours):.1f}",
        str(sum(copies(line, source) for line in ours)),
        f"{statistics.mean(has_new_sentence(line, source) for line in ours):.0%}",
    ]


def _against(ours: float, peer: float, form: str) -> str:
    return f"{ours:{form}}, {peer:{form}}: {ours / peer:.2f}x"


async def main(given: argparse.Namespace) -> None:
    readings = (read_file(path.name, path.read_bytes(), ReadOptions(), Limits()) for path in given.files)
    real = [line for reading in readings for line in reading.lines]
    # The classifier learns from one half, and is given the other half and what Bray makes of that half alone.
    shuffled = random.Random(0).sample(real, len(real))
    classifier, unseen = Classifier(shuffled[::2], given.voices), shuffled[1::2]
    judge, source, rows = Judge(), run_together([line.text for line in real]), []
    async with running_bray() as router:
        session = TerminalSession(router)
        await train(session, "whole", real, given.engine)
        await train(session, "half", unseen, given.engine)
        for voice in given.voices:
            seeds = range(given.seed, given.seed + given.channels * LINES, LINES)
            ours = [await channel(session, f"whole/{voice}", given.engine, seed) for seed in seeds]
            of_half = await channel(session, f"half/{voice}", given.engine, given.seed)
            lengths = [len(line.split()) for line in of_half]
            held_out = [
                line.text
                for line in unseen
                if line.speaker == voice and min(lengths) <= len(line.text.split()) <= max(lengths)
            ]
            recognised = ", ".join(f"{classifier.recognises(voice, lines):.0%}" for lines in (of_half, held_out))
            speeches = [line.text for line in real if line.speaker == voice]
            by_real = f"{judge.perplexity(held_out[:LINES]):.1f}"
            rows.append([voice, *figures(judge, ours, speeches, source), recognised, by_real])
            for line in ours[0][: given.show]:
                print(f"{voice}: {line}")
    beside = ["Perplexity", "Distinct trigrams", "Distinct lines"]
    print("Bray's figure comes first, then markovify's, or for the classifier that of held-out real lines.\n")
    print_table(
        ["Voice", *beside, "Words", "Copies", "With a new sentence", "Recognised", "Real lines' perplexity"], rows
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--voices", nargs="+", required=True)
    parser.add_argument("--engine", choices=("markov", "rnn"), default="markov")
    parser.add_argument("--seed", type=int, default=0, help="of the first line")
    parser.add_argument("--channels", type=int, default=1, help="of 200 lines each")
    parser.add_argument("--show", type=int, default=0, help="print so many of each voice's lines")
    asyncio.run(main(parser.parse_args()))
