"""A corpus on which a small RNN soon beats any n-gram, and a network trained on it once for all tests."""

import random
from functools import cache

import pytest
import torch
from msgspec.structs import replace

from core.engines.hardware import Hardware, find_hardware
from core.engines.rnn.network import QUIET
from core.engines.rnn.recipe import choose_recipe
from core.engines.rnn.trainer import Trainer
from core.index.held_out import Text, hold_out
from core.index.speakers import build_voices

CPU = Hardware(torch.device("cpu"), torch.float32, "CPU")
DEVICES = [
    pytest.param(CPU, id="cpu"),
    *(
        pytest.param(
            Hardware(torch.device("cuda"), dtype, "GPU"),
            id=f"cuda-{dtype}",
            marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"),
        )
        for dtype in (torch.bfloat16, torch.float16)
    ),
]
NOUNS = {"Ann": ["oak", "ash", "elm", "yew", "fir", "box"], "Bob": ["cod", "eel", "ray", "gar", "dab", "koi"]}


def echoes(count=1500):
    """Each line ends on the noun that it began with, further back than an n-gram sees."""
    rng, texts, names = random.Random(0), [], ["Ann", "Bob"] * (count // 2)
    for number, name in enumerate(names):
        noun, middle = (
            rng.choice(NOUNS[name]),
            " ".join(map(rng.choice, [["saw", "met", "hid"], ["my", "no", "our"], ["red", "old", "wet"]])),
        )
        friend = f"Zed{number}" if number % 10 == 0 else rng.choice(["Rome", "Oslo", "Lima"])
        texts.append(f"The {noun} {middle} hat in {friend}, said that {noun}.")
    return texts, names


@cache
def corpus():
    return build_voices(*echoes(), {})[0]


def trainer_for(hardware, checkpoint=None):
    find_hardware("cpu")
    learned, held = hold_out(corpus())
    recipe = replace(choose_recipe(learned.size, 1, CPU), epochs=12, noise=QUIET, memory=20)
    return Trainer(learned, Text.of(held), 1000, hardware, checkpoint, recipe)


@cache
def trained(hardware):
    trainer = trainer_for(hardware)
    while not trainer.finished:
        trainer.run(0.1)
    return trainer
