"""The starter play, and a channel in which a model speaks line after line."""

import re
from importlib.resources import files

from core.style import Style
from tests.support.engines import say

SPEECHES = re.findall(r"^([A-Z]+): (.*)$", files("seeds").joinpath("bremen.txt").read_text(), re.MULTILINE)
TEXTS = [text for _, text in SPEECHES]


def words(text):
    return re.findall(r"[\w'-]+", text.lower())


SOURCE = f" {' '.join(words(' '.join(TEXTS)))} "


def channel(model, speaker, count, recent=b""):
    """The lines, and the record that they leave."""
    said = []
    for seed in range(count):
        line = say(model, speaker, "", Style(), seed, recent=recent)
        said.append(line.text)
        recent = line.recent
    return said, recent
