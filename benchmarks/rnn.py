"""Bray's RNN beside a textbook recipe: python -m benchmarks.rnn crash_course|ptb FOLDER [--threads N] [--minutes M]

It needs only `core`: no Redis and no worker. Each side runs in a fresh process, on a GPU if there is one.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import torch

from benchmarks import rnn_baselines
from benchmarks.report import duration, median_seconds, print_table
from benchmarks.tokenized import load_parts
from core.engines.hardware import Hardware, find_hardware
from core.engines.rnn.mixture import Validation, perplexity
from core.engines.rnn.paths import draw_paths
from core.engines.rnn.speech import PATHS, RnnSpeech
from core.engines.rnn.trainer import Trainer
from core.engines.rnn.weights import Weights, unpack
from core.index.held_out import Text
from core.index.suffix_index import SuffixIndex

FILES = {"crash_course": ("train.txt", "valid.txt"), "ptb": ("ptb.train.txt", "ptb.valid.txt", "ptb.test.txt")}
# What the baselines usually reach on the validation set. Their rate falls only when a noisy measurement happens
# to get worse, and a run in which it never does must not lower the bar.
USUAL = {"crash_course": 80, "ptb": 131.5}


def prepare(given: argparse.Namespace) -> tuple[list[SuffixIndex], Hardware]:
    hardware = find_hardware()  # its allocator settings speed up the baseline too
    torch.set_num_threads(given.threads or torch.get_num_threads())
    return load_parts(*(given.folder / name for name in FILES[given.task])), hardware


def baseline(given: argparse.Namespace) -> rnn_baselines.Outcome:
    parts, hardware = prepare(given)
    example = rnn_baselines.PYTORCH_EXAMPLE_ON_GPU if hardware.is_gpu else rnn_baselines.PYTORCH_EXAMPLE
    recipe = example if given.task == "ptb" else rnn_baselines.CRASH_COURSE_LAB
    return rnn_baselines.train(recipe, [Text.of(part).words for part in parts], hardware.device)


def bray(given: argparse.Namespace, to_beat: rnn_baselines.Outcome) -> None:
    (learned, valid, *test), hardware = prepare(given)

    def run(seconds: float) -> tuple[Trainer, list[str]]:
        """Through the product's trainer. Its time includes building the n-gram and measuring."""
        trainer = Trainer(learned, Text.of(valid), seconds, hardware)
        while not trainer.finished:
            trainer.run(1)
        progress = trainer.progress
        scores = [(progress.best.alone, progress.best.mixed), *(on_test(trainer, learned, part) for part in test)]
        alone, mixed = (" / ".join(f"{score:.1f}" for score in column) for column in zip(*scores, strict=True))
        size = f"{progress.recipe.layers} x {progress.recipe.width}, {progress.tokens / learned.size:.1f} epochs"
        return trainer, [size, f"{progress.seconds:.1f} s", f"{to_beat.seconds / progress.seconds:.1f}x", alone, mixed]

    # The least time that is enough is found on the validation set, each try starting from nothing.
    seconds, goal = 0.5, min(to_beat.perplexities[0], USUAL[given.task])
    while (short := run(seconds))[0].progress.best.mixed > goal and seconds < to_beat.seconds:
        seconds *= 1.4
    trainer, long = run(60 * given.minutes if given.minutes else to_beat.seconds)
    print(f"{given.task} on {hardware.name}, {torch.get_num_threads()} threads, {hardware.dtype}")
    print(f"The n-gram alone: {trainer.n_gram_perplexity:.1f}. Perplexities are validation, then test.\n")
    theirs = " / ".join(f"{score:.1f}" for score in to_beat.perplexities)
    rows = [
        ["Baseline", "", f"{to_beat.seconds:.0f} s", "", theirs, ""],
        [f"To reach {goal:.1f}", *short[1]],
        ["Long run", *long],
    ]
    print_table(["", "Network", "Time", "Sooner", "RNN alone", "Mixed"], rows)
    compare_sampling(trainer, learned)


def on_test(trainer: Trainer, learned: SuffixIndex, part: SuffixIndex) -> tuple[float, float]:
    """With the weights that were published, and the mixture as fitted on the validation set."""
    trainer.network.load_state_dict(unpack(trainer.result([]).weights, Weights)[1])
    validation = Validation(learned, Text.of(part), trainer.lexicon)
    alone = validation.by_network(trainer.network, trainer.hardware)
    return perplexity(alone), perplexity(np.array(trainer.progress.mix) @ np.vstack((alone, validation.by_n_grams)))


@torch.inference_mode()
def compare_sampling(trainer: Trainer, learned: SuffixIndex) -> None:
    """The plain loop uses the network alone, which spares it the n-gram's share of Bray's work."""
    by = RnnSpeech(trainer.result([]).weights, learned, [], {}, trainer.hardware).predictors(None)
    random = np.random.default_rng(0)

    def plain_loop() -> list[int]:
        paths = []
        for _ in range(PATHS):
            state = by.network.blank_state(1, torch.float32)
            symbol, score, path = torch.tensor([by.lexicon.symbol_of[0]], device=state.device), 0.0, []
            for _ in range(20):
                vectors, state = by.network.step(symbol, 0, state)
                chances = by.network.logits(vectors)[0].softmax(-1)
                symbol = torch.multinomial(chances, 1)
                score += float(chances[symbol].log())
                path.append(int(symbol))
            paths.append((score, path))
        return max(paths)[1]

    def batched() -> list[int]:
        paths = draw_paths(by, np.zeros(0, int), np.ones(PATHS), 20, random, least=20)
        return max(paths, key=lambda path: path.score).words

    theirs, ours = median_seconds(plain_loop, 5), median_seconds(batched, 5)
    header = [f"A 20-word line, best of {PATHS} paths", "One path at a time", "Ratio"]
    print_table(header, [[duration(ours), duration(theirs), f"{theirs / ours:.1f}x"]])


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("task", choices=FILES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--minutes", type=float, help="of Bray's long run; by default, the baseline's time")
    given = parser.parse_args()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        to_beat = pool.submit(baseline, given).result()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(bray, given, to_beat).result()


if __name__ == "__main__":
    main()
