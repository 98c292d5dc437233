"""A zip of news articles, parted into those to learn from, to tune on and to report on."""

import zipfile
from pathlib import Path
from typing import NamedTuple

from core.limits import Limits
from core.readers.options import ReadOptions
from core.readers.read import read_file


class Articles(NamedTuple):
    learned: list[str]
    tuning: list[str]
    test: list[str]


def part(archive: Path, without: str = "") -> Articles:
    """A story is often filed twice, a little edited. An article that shares a paragraph with an earlier one goes."""
    with zipfile.ZipFile(archive) as files:
        texts = [files.read(name).decode() for name in sorted(files.namelist()) if name.endswith(".txt")]
    seen, distinct = _paragraphs(without), []
    for text in texts:
        if seen.isdisjoint(_paragraphs(text)):
            distinct.append(text)
        seen |= _paragraphs(text)
    return Articles([text for n, text in enumerate(distinct) if n % 10], distinct[::20], distinct[10::20])


def sentences(articles: list[str]) -> list[str]:
    return [line.text for line in read_file("a.txt", joined(articles), ReadOptions("prose"), Limits()).lines]


def joined(articles: list[str]) -> bytes:
    return "\n\n".join(articles).encode()


def _paragraphs(text: str) -> set[str]:
    return {row.strip() for row in text.splitlines() if row.strip()}
