"""A zip of news articles, parted into those to learn from, to tune on and to report on."""

import argparse
import contextlib
import sys
import tempfile
import zipfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import running_bray
from bot.platforms.terminal.session import TerminalSession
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


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("articles", type=Path, help="a zip of .txt files")
    parser.add_argument("--without", type=Path, help="an article to keep out of every part")
    parser.add_argument("--minutes", type=float, help="also train an RNN, for this long at most")
    parser.add_argument("--model", default="off", help="a value of BRAY_MODEL")
    parser.add_argument("--tuning", action="store_true", help="measure on the articles that are for tuning")
    return parser


@contextlib.asynccontextmanager
async def having_learned(given: argparse.Namespace) -> AsyncIterator[tuple[TerminalSession, Articles, list[str]]]:
    """A terminal whose default voice has learned its part; the parts; and the held-out articles to measure on."""
    articles = part(given.articles, given.without.read_text() if given.without else "")
    async with running_bray(model=given.model) as router:
        with tempfile.NamedTemporaryFile(suffix=".txt") as file:
            Path(file.name).write_bytes(joined(articles.learned))
            rnn = f"--minutes {given.minutes}" if given.minutes else ""
            print(
                (await TerminalSession(router).say(f"!train news {file.name} --format prose {rnn}")).body,
                file=sys.stderr,
            )
        yield TerminalSession(router), articles, articles.tuning if given.tuning else articles.test


def sentences(articles: list[str]) -> list[str]:
    return [line.text for line in read_file("a.txt", joined(articles), ReadOptions("prose"), Limits()).lines]


def joined(articles: list[str]) -> bytes:
    return "\n\n".join(articles).encode()


def _paragraphs(text: str) -> set[str]:
    return {row.strip() for row in text.splitlines() if row.strip()}
