"""The starter play, and a channel in which a model speaks line after line."""

import re
from importlib.resources import files

from core.engines.markov.speech import Prompt, speak
from core.index.recent import remembered
from core.style import Style

SPEECHES = re.findall(r"^([A-Z]+): (.*)$", files("seeds").joinpath("bremen.txt").read_text(), re.MULTILINE)
TEXTS = [text for _, text in SPEECHES]


def words(text):
    return re.findall(r"[\w'-]+", text.lower())


SOURCE = f" {' '.join(words(' '.join(TEXTS)))} "


def channel(model, speaker, count, recent=b""):
    """The lines, and the record that they leave."""
    said = []
    for seed in range(count):
        line = speak(model, speaker, Prompt(model, ""), Style(), seed, recent=recent)
        said.append(line.text)
        recent = remembered(recent, model.plain_index, line.tokens)
    return said, recent
