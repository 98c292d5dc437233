"""Checks whether a line copies its source, without the engine's own code."""

import re
from collections.abc import Sequence


def words(text: str) -> list[str]:
    return re.findall(r"[\w'-]+", text.lower().replace("’", "'"))


def run_together(texts: Sequence[str]) -> str:
    return f" {' '.join(word for text in texts for word in words(text))} "


def copies(line: str, source: str) -> bool:
    """The copy guard's rule, written again without the engine."""
    said = words(line)
    run = min(15, int(0.7 * len(said))) + 1
    return len(said) > 6 and any(f" {' '.join(said[at : at + run])} " in source for at in range(len(said) - run + 1))
